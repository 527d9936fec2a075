#include "analysis/survey.h"

#include <math.h>

Survey *
survey_new(void)
{
	Survey *survey = g_new0(Survey, 1);

	survey->responses = g_array_new(false, false, sizeof(SurveyResponse));
	return survey;
}

void
survey_free(Survey *survey)
{
	g_array_unref(survey->responses);
	g_free(survey);
}

bool
survey_add(Survey *survey, const double amounts[LEVELS], GError **error)
{
	SurveyResponse response = { 0 };
	double total = 0;

	for (int level = 0; level < LEVELS; level++) {
		total += amounts[level];
		if (amounts[level] < 0 || !isfinite(total))
			return error_set(error, ERROR_INVALID, "level%d must be a count or a percentage, not %g.", level,
			                 amounts[level]);
	}
	if (total == 0)
		return error_set(error, ERROR_INVALID,
		                 "all five levels are 0. Fill them in, or remove the response.");
	for (int level = 0; level < LEVELS; level++)
		response.shares[level] = amounts[level] / total;
	g_array_append_val(survey->responses, response);
	return true;
}
