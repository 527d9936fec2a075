/* What developers report: how their own projects' faults divide among the levels. */
#pragma once

#include "analysis/settings.h"

typedef struct {
	double shares[MOST_LEVELS]; /* they add up to 1 */
} SurveyResponse;

typedef struct {
	Scale scale;
	GArray *responses; /* SurveyResponse, in any order */
	guint excluded;    /* responses that the reader left out because they are marked so */
	bool simulated;
} Survey;

Survey *survey_new(Scale scale);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Takes a count or percentage for each level. Fails if one is negative or all are 0; the caller adds the
 * place. */
bool survey_add(Survey *survey, const double *amounts, GError **error);
