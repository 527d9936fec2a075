#include "analysis/results/survey_match.h"

#include "analysis/comparison/estimator.h"

#define TOP_LEVEL (MOST_LEVELS - 1) /* whatever the scale: a response has 0 at the levels that it lacks */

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

/* As estimate_share_below(): the respondents vary at least as they would around the ratings' share. */
static Estimate
reported_share_against(Estimate reported, double rated)
{
	double seen = reported.value * (1 - reported.value);

	reported.se *= sqrt(fmax(1, ratio(rated * (1 - rated), seen)));
	return reported;
}

static SurveyComparison
compare_group(const Dataset *data, const Group *group, const Survey *survey)
{
	g_autoptr(Weights) weights = weights_of_mean(data, group);
	Estimate gaps[MOST_LEVELS];

	for (guint cut = 0; cut < data->cut_count; cut++) {
		Estimate reported = reported_share(survey, 0, cut);
		Estimate rated = estimate_share_below(weights, cut, reported.value);

		gaps[cut] = estimate_subtract(rated, reported_share_against(reported, rated.value));
	}
	return (SurveyComparison){ group, gap_test(gaps, data->cut_count),
		                       estimate_subtract(estimate_of(weights, score_severe(data)),
		                                         reported_share(survey, data->severe_level, TOP_LEVEL)) };
}

static void
compare_groups(SurveyMatch *match, const Dataset *data, const Survey *survey)
{
	g_autofree Estimate **gaps = g_new0(Estimate *, data->origins->len + 1);

	if (data->faulty_origin_count == 0 && data->faulty.count > 0)
		match->comparisons[match->count++] = compare_group(data, &data->faulty, survey);
	for (guint i = 0; i < data->origins->len; i++) {
		if (dataset_origin(data, i)->role != ROLE_CONTROL)
			match->comparisons[match->count++] = compare_group(data, dataset_origin(data, i), survey);
	}
	for (guint i = 0; i < match->count; i++)
		gaps[i] = &match->comparisons[i].distribution.gap;
	estimates_correct(gaps, match->count);
	for (guint i = 0; i < match->count; i++)
		match->comparisons[i].different = estimate_differs_from_zero(*gaps[i]);
}

SurveyMatch
survey_match_of(Arena *arena, const Dataset *data, const Survey *survey)
{
	if (survey == NULL || survey->responses->len == 0)
		return (SurveyMatch){ "There are no responses to a developer survey." };
	if (data->level_count == 0)
		return (SurveyMatch){ NO_LEVELS };
	SurveyMatch match = { .respondents = survey->responses->len,
		                  .severe = reported_share(survey, data->severe_level, TOP_LEVEL),
		                  .comparisons = arena_array(arena, SurveyComparison, data->origins->len + 1) };

	for (guint level = 0; level < data->level_count; level++)
		match.shares[level] =
		    reported_share(survey, level, level + 1 < data->level_count ? level : TOP_LEVEL).value;
	compare_groups(&match, data, survey);
	return match;
}
