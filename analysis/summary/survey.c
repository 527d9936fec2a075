/* Do the ratings match what developers report? Each respondent counts once. */
#include "analysis/summary/parts.h"

/* The respondents' mean share of faults at the levels from `first` to `last`. */
static Estimate
reported_share(const Survey *survey, guint first, guint last)
{
	guint count = survey->responses->len;
	g_autofree double *shares = g_new0(double, count);

	for (guint i = 0; i < count; i++) {
		for (guint level = first; level <= last; level++)
			shares[i] += g_array_index(survey->responses, SurveyResponse, i).shares[level];
	}
	/* The order of the responses must not reach the last digit. */
	qsort(shares, count, sizeof *shares, compare_doubles);
	double mean = mean_of(shares, count), variance = snap(variance_of(shares, count), 1e-12);

	/* Equal responses do not make a share certain: the next one might lie at the far end. */
	double se = variance == 0 ? fmax(mean, 1 - mean) / (count + 1) : sqrt(variance / count);

	return (Estimate){ mean, se, count - 1,
		               0,    1,  count < 2 ? "An interval needs at least two respondents." : NULL };
}

static cJSON *
append_match(cJSON *list, const Dataset *data, const Group *group, const Survey *survey)
{
	cJSON *object = json_append_object(list);
	Estimate gaps[LEVELS];

	for (guint level = 0; level + 1 < data->level_count; level++) {
		Estimate reported = reported_share(survey, 0, level);

		gaps[level] = estimate_subtract(estimate_share_up_to(data, group, level, reported.value), reported);
	}
	summary_put_origin_and_role(object, group);
	put_gaps(object, gaps, data->level_count - 1);
	put_difference(object, "severe",
	               estimate_subtract(estimate_mean(data, group, SCORE_SEVERE),
	                                 reported_share(survey, SEVERE_LEVEL, LEVELS - 1)));
	return object;
}

static void
put_matches(cJSON *object, const Dataset *data, const Survey *survey)
{
	g_autoptr(GPtrArray) family = g_ptr_array_new();
	cJSON *list = put_array(object, "comparisons");

	if (data->faulty_origin_count == 0 && data->faulty.count > 0)
		g_ptr_array_add(family, append_match(list, data, &data->faulty, survey));
	for (guint i = 0; i < data->origins->len; i++) {
		if (dataset_origin(data, i)->role != ROLE_CONTROL)
			g_ptr_array_add(family, append_match(list, data, dataset_origin(data, i), survey));
	}
	put_holm(family);
}

void
summary_put_survey(cJSON *summary, const Dataset *data, const Survey *survey)
{
	const char *reason = survey == NULL || survey->responses->len == 0
	                         ? "There are no responses to a developer survey."
	                     : data->level_count == 0 ? NO_LEVELS
	                                              : NULL;
	if (reason != NULL) {
		put_null(summary, "survey", reason);
		return;
	}
	cJSON *object = put_object(summary, "survey");
	double shares[LEVELS];

	for (guint level = 0; level < data->level_count; level++)
		shares[level] =
		    reported_share(survey, level, level + 1 < data->level_count ? level : LEVELS - 1).value;
	put_count(object, "respondents", survey->responses->len);
	cJSON_AddItemToObject(object, "shares", cJSON_CreateDoubleArray(shares, data->level_count));
	put_estimate(object, "severe", reported_share(survey, SEVERE_LEVEL, LEVELS - 1));
	put_matches(object, data, survey);
}
