/* How well an oracle's alarms agree with the labels. */
#pragma once

#include "lab/oracles/evaluation/folds.h"

#define SCORE_RESAMPLES 2000

/*
 * Counts, precision, recall, F1 with a 95% percentile interval from resampling whole faults, Dobolyi's ratio
 * of look-cost to miss-cost, and the alarms in each kind of pair. `alarms` has a verdict for each pair.
 */
cJSON *scores_of(const char *oracle, const bool *alarms, const Pairs *pairs, const Folds *folds,
                 guint32 seed);
