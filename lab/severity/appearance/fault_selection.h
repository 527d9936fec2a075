/* Two ways of choosing faults for a set other than by chance. Each marks its choice in `is_chosen`. */
#pragma once

#include "base/scale.h"
#include "lab/severity/cluster/profiles.h"

/* Reads a share or count for each level, such as "10,20,30,25,15", and scales them to a sum of 1. */
bool fault_selection_parse_target(const char *text, Scale scale, double target[MOST_LEVELS], GError **error);

/*
 * Chooses `wanted` of the candidates, or all if there are fewer, so that the mean of their chances of each
 * level lies near the target: greedily, and then by swaps, on the squared gaps between the cumulative shares.
 * `reached` gets that mean. Levels past the end of the scale are 0 throughout.
 */
void fault_selection_match_target(const double (*chances)[MOST_LEVELS], guint count,
                                  const double target[MOST_LEVELS], guint wanted, bool *is_chosen,
                                  double reached[MOST_LEVELS]);

/*
 * Cuts the profiles into `wanted` clusters and picks one from each at random. Equal profiles stay in one
 * cluster, so it may choose fewer.
 */
bool fault_selection_vary(const Profiles *profiles, guint wanted, GRand *random, bool *is_chosen,
                          GError **error);
