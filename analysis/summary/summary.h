/* The whole analysis, as the tree that summary.json holds. docs/summary.md lists its keys. */
#pragma once

#include "analysis/ratings.h"
#include "analysis/settings.h"
#include "analysis/survey.h"

/*
 * `survey` may be NULL, and there may be no ratings at all. Fails only past a size limit, or if the settings
 * do not fit the ratings. Safe on any thread.
 */
cJSON *summary_new(const Ratings *ratings, const Survey *survey, const AnalysisSettings *settings,
                   GError **error);

/*
 * For watching a study fill: only the keys `faulty` and `size` (without `size.equivalence`), from one fit.
 * The headline is faulty.reml.icc_single, and the raters still to find are size.needed.more_raters.
 */
cJSON *summary_progress_new(const Ratings *ratings, const AnalysisSettings *settings, GError **error);

/*
 * The text of summary.json: numbers have 15 digits, and an object of plain values stands on one line.
 * cJSON_Print scans back each number that it prints, which takes as long as the statistics do.
 */
GBytes *summary_print(const cJSON *summary);
