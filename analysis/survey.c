#include "analysis/survey.h"

#include <math.h>

Survey *
survey_new(Scale scale)
{
	Survey *survey = g_new0(Survey, 1);

	survey->scale = scale;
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
survey_add(Survey *survey, const double *amounts, GError **error)
{
	SurveyResponse response = { 0 };
	double total = 0;

	for (int level = 0; level < scale_levels(survey->scale); level++) {
		total += amounts[level];
		if (amounts[level] < 0 || !isfinite(total))
			return error_set(error, ERROR_INVALID, "%s must be a count or a percentage, not %g.",
			                 scale_level_name(survey->scale.lowest + level), amounts[level]);
	}
	if (total == 0)
		return error_set(error, ERROR_INVALID, "all levels are 0. Fill them in, or remove the response.");
	for (int level = 0; level < scale_levels(survey->scale); level++)
		response.shares[level] = amounts[level] / total;
	g_array_append_val(survey->responses, response);
	return true;
}
