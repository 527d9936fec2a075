/* The part of the report's view that the finding on groups of raters is filled from. */
#pragma once

#include "analysis/results/results.h"

/* Adds `rater_groups`, which is null if there are none. The view must have its `main`. */
void rater_group_view_add(cJSON *view, const Results *results);
