/* Finds the features that tell failures from passes. */
#pragma once

#include "lab/severity/cluster/profiles.h"

#define SELECTION_FALSE_DISCOVERIES 0.05

/*
 * Marks in `kept` the features whose values, or whose distances from the passes' mean, differ between
 * failures and passes by a t-test, at a false discovery rate of 5% (Benjamini and Hochberg 1995). The second
 * test finds a feature that one cause raises and another lowers. Returns how many. Needs both kinds of row.
 * Time O(cells).
 */
guint feature_selection_mark(const Profiles *profiles, bool *kept);
