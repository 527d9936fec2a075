/* What developers report: how their own projects' faults divide among the five levels. */
#pragma once

#include "analysis/settings.h"

typedef struct {
	double shares[MOST_LEVELS]; /* they add up to 1 */
} SurveyResponse;

typedef struct {
	GArray *responses; /* SurveyResponse, in any order */
	guint excluded;    /* responses that the reader left out because they are marked so */
	bool simulated;
} Survey;

Survey *survey_new(void);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Takes counts or percentages. Fails if one is negative or all are 0; the caller adds the place. */
bool survey_add(Survey *survey, const double amounts[LEVELS], GError **error);
