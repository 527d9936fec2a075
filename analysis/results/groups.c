#include "analysis/results/groups.h"

#include "analysis/agreement/icc.h"
#include "analysis/comparison/estimator.h"
#include "analysis/math/distributions.h"

static void
find_shares(GroupSummary *summary, const Dataset *data)
{
	const Group *group = &summary->group;

	summary->why_no_shares = group->count == 0        ? "There are no such items."
	                         : data->level_count == 0 ? NO_LEVELS
	                                                  : NULL;
	for (guint level = 0; summary->why_no_shares == NULL && level < data->level_count; level++) {
		for (const guint *item = group->items; item < group->items + group->count; item++)
			summary->shares[level] +=
			    (double)data->level_counts[*item][level] / sample_item_size(data->sample, *item);
		summary->shares[level] /= group->count;
	}
}

static ItemSpread
spread_of(const Sample *sample, const Model *model)
{
	ItemSpread spread = { model->anova.item, model->anova.residual.df, NAN, item_spread(sample, model) };

	if (spread.error_df == 0)
		spread.test.reason = model->reason;
	spread.varies = finding_of(!isnan(spread.test.p), spread.test.p < ALPHA && spread.sd.lower != 0);
	return spread;
}

static GapTest
test_uniform(const Weights *weights)
{
	const Dataset *data = weights->data;
	Estimate gaps[MOST_LEVELS];

	for (guint cut = 0; cut < data->cut_count; cut++) {
		double even = (cut + 1.0) / data->level_count;

		gaps[cut] = estimate_share_below(weights, cut, even);
		gaps[cut].value -= even;
		gaps[cut].floor -= even;
		gaps[cut].ceiling -= even;
	}
	return gap_test(gaps, data->cut_count);
}

GroupSummary
group_summary_from(const Dataset *data, const Group *group, const Sample *sample, const Model *model)
{
	g_autoptr(Weights) weights = weights_of_mean(data, group);
	GroupSummary summary = {
		.group = *group,
		.ratings = sample->count,
		.raters = sample->rater_count,
		.families = group_count_families(data, group),
		.ratings_per_item = sample_harmonic_size(sample),
		.mean = estimate_of(weights, SCORE_RATING),
		.severe = estimate_of(weights, score_severe(data)),
		.noticed = estimate_of(weights, score_noticed(data)),
		.once_noticed = estimate_once_noticed(weights),
		.has_tests = model != NULL,
	};

	find_shares(&summary, data);
	if (model != NULL) {
		summary.spread = spread_of(sample, model);
		summary.uniform = summary.why_no_shares == NULL
		                      ? test_uniform(weights)
		                      : (GapTest){ NAN, 0, estimate_undefined(summary.why_no_shares) };
	}
	return summary;
}

GroupSummary
group_summary_of(const Dataset *data, const Group *group)
{
	g_autoptr(Sample) sample = group_sample(data, group, SCORE_RATING);

	return group_summary_from(data, group, sample, NULL);
}

GroupSummary
group_summary_fitted(const Dataset *data, const Group *group, FitMethod method)
{
	g_autoptr(Sample) sample = group_sample(data, group, SCORE_RATING);
	g_autoptr(Model) model = group->role == ROLE_CONTROL ? NULL : model_new(sample, method);

	return group_summary_from(data, group, sample, model);
}

void
group_summaries_correct(GroupSummary *const *summaries, guint count)
{
	g_autofree double *p = g_new0(double, count + 1);
	g_autofree Estimate **gaps = g_new0(Estimate *, count + 1);

	for (guint i = 0; i < count; i++) {
		p[i] = summaries[i]->spread.test.p;
		gaps[i] = &summaries[i]->uniform.gap;
	}
	holm_correct(p, count);
	estimates_correct(gaps, count);
	for (guint i = 0; i < count; i++) {
		ItemSpread *spread = &summaries[i]->spread;

		spread->p_holm = p[i];
		if (p[i] >= ALPHA)
			spread->varies = FINDING_NO;
	}
}

GArray *
group_cumulative_curve(const Dataset *data, const Group *group)
{
	g_autofree double *means = group_sorted_means(data, group);
	GArray *curve = g_array_new(false, false, sizeof(CumulativePoint));

	for (guint i = 0; i < group->count; i++) {
		if (i + 1 == group->count || means[i + 1] != means[i])
			g_array_append_vals(curve, &(CumulativePoint){ means[i], (i + 1.0) / group->count }, 1);
	}
	return curve;
}
