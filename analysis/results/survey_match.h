/* Do the ratings match what developers report? Each respondent counts once. */
#pragma once

#include "analysis/comparison/estimate.h"
#include "analysis/dataset.h"
#include "analysis/survey.h"
#include "base/arena.h"

/* Differences are the ratings minus the survey. */
typedef struct {
	const Group *group;
	GapTest distribution;
	Estimate severe;
	Finding different;
} SurveyComparison;

typedef struct {
	const char *reason; /* why there is nothing else */
	guint respondents;
	double shares[MOST_LEVELS];
	Estimate severe;
	SurveyComparison *comparisons;
	guint count;
} SurveyMatch;

/* `survey` may be NULL. */
SurveyMatch survey_match_of(Arena *arena, const Dataset *data, const Survey *survey);
