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
