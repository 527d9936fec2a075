#include "analysis/comparison/estimate.h"

#include "analysis/math/distributions.h"

#define SMALL_GROUP 100  /* items */
#define FEW_DF 10        /* with fewer on one side, Satterthwaite's formula trusts a lucky variance */
#define LEAST_SPREAD 0.5 /* of the usual variance of items' means, which a small group is taken to have */

static const char NO_VARIATION[] = "The ratings do not vary here, so their error cannot be estimated.";

/* One group's part in an estimate. */
typedef struct {
	guint items;
	double weights, squared_weights, weighted_scores;
	double by_items; /* the sum of its items' squared residuals */
	bool is_control;
} Side;

/* An estimate is a weighted sum of items' mean scores. These are the sums of its weighted residuals. */
typedef struct {
	const Dataset *data;
	Score score;
	Side a, b;      /* b is empty, unless the estimate is a difference */
	double by_rows; /* of their squares */
	double least_by_items;
	double *of_rater;
	bool *involved;
} Residuals;

static Residuals
residuals_new(const Dataset *data, Score score)
{
	return (Residuals){ data, score, .of_rater = g_new0(double, data->sample->rater_count + 1),
		                .involved = g_new0(bool, data->sample->rater_count + 1) };
}

static void
residuals_clear(Residuals *residuals)
{
	g_free(residuals->of_rater);
	g_free(residuals->involved);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Residuals, residuals_clear)

/*
 * Group b has negative weights. `leverage` is the share of each item's own score in `fitted`, which makes its
 * residual too small.
 */
static void
residuals_add(Residuals *residuals, const Group *group, double weight, double fitted, double leverage)
{
	const Sample *sample = residuals->data->sample;
	Side *side = weight > 0 ? &residuals->a : &residuals->b;

	side->items += group->count;
	side->weights += group->count * weight;
	side->squared_weights += group->count * square(weight);
	side->is_control = group->role == ROLE_CONTROL;
	for (const guint *item = group->items; item < group->items + group->count; item++) {
		double row_weight = weight / sample_item_size(sample, *item), sum = 0, ss = 0;

		for (guint row = sample->starts[*item]; row < sample->starts[*item + 1]; row++) {
			double residual =
			    row_weight * (dataset_row_score(residuals->data, row, residuals->score) - fitted);

			sum += residual;
			ss += square(residual);
			residuals->of_rater[sample->rows[row].rater] += residual;
			residuals->involved[sample->rows[row].rater] = true;
		}
		side->weighted_scores += weight * fitted + sum;
		side->by_items += square(sum) / (1 - leverage);
		residuals->by_rows += ss;
	}
}

/*
 * A few items are often alike by luck, and no severe rating among them does not make their share exactly 0.
 * So a share's variance is at least Agresti and Coull's, for as many independent ratings as the items are
 * worth.
 */
static double
least_item_variance(const Dataset *data, Score score, const Side *side)
{
	bool is_small = side->items < SMALL_GROUP;

	if (score == SCORE_RATING)
		return is_small && !side->is_control ? LEAST_SPREAD * data->item_variance : 0;
	double clustering = data->clustering[score == SCORE_SEVERE    ? SEVERE_LEVEL - 1
	                                     : score == SCORE_NOTICED ? 0
	                                                              : score];
	double worth = side->items / clustering, seen = is_small ? side->weighted_scores / side->weights : 0;
	double share = (worth * seen + 2) / (worth + 4);

	return clustering * share * (1 - share);
}

static double
side_variance(const Residuals *residuals, const Side *side)
{
	if (side->items == 0)
		return 0;
	return fmax(side->by_items,
	            side->squared_weights * least_item_variance(residuals->data, residuals->score, side));
}

static Estimate
residuals_finish(const Residuals *residuals, double value)
{
	const Dataset *data = residuals->data;
	bool is_difference = residuals->b.items > 0;
	guint items = is_difference ? MIN(residuals->a.items, residuals->b.items) : residuals->a.items;
	double floor = residuals->score == SCORE_RATING ? data->floor : 0;
	double ceiling = residuals->score == SCORE_RATING ? data->ceiling : 1;
	double rounding =
	    1e-12 * (residuals->score == SCORE_RATING ? fmax(fabs(data->least), fabs(data->most)) : 1);
	double by_raters = 0, raters = 0;

	for (guint rater = 0; rater < data->sample->rater_count; rater++) {
		by_raters += square(residuals->of_rater[rater]);
		raters += residuals->involved[rater];
	}
	Estimate estimate = { fabs(value) > rounding ? value : 0, NAN, fmin(items, raters) - 1,
		                  is_difference ? floor - ceiling : floor,
		                  is_difference ? ceiling - floor : ceiling };
	if (estimate.df < 1) {
		estimate.reason = items < 2 ? "An interval needs at least two items in each group."
		                            : "An interval needs at least two raters.";
		return estimate;
	}
	double by_items = fmax(residuals->least_by_items,
	                       side_variance(residuals, &residuals->a) + side_variance(residuals, &residuals->b));
	/* The noise of single ratings is in both sums, and must count once. */
	double variance = by_items + fmax(0, raters / (raters - 1) * by_raters - residuals->by_rows);

	estimate.se = sqrt(variance) > rounding ? sqrt(variance) : 0;
	estimate.reason = estimate.se == 0 ? NO_VARIATION : NULL;
	return estimate;
}

Estimate
estimate_undefined(const char *reason)
{
	return (Estimate){ NAN, NAN, NAN, -INFINITY, INFINITY, reason };
}

static bool
lacks_levels(const Dataset *data, Score score)
{
	return score != SCORE_RATING && data->level_count == 0;
}

static double
mean_score(const Dataset *data, const Group *group, Score score)
{
	g_autofree double *scores = group_scores(data, group, score);

	return mean_of(scores, group->count);
}

Estimate
estimate_mean(const Dataset *data, const Group *group, Score score)
{
	if (lacks_levels(data, score) || group->count == 0)
		return estimate_undefined(group->count == 0 ? "There are no such items." : NO_LEVELS);
	g_auto(Residuals) residuals = residuals_new(data, score);
	double mean = mean_score(data, group, score);

	residuals_add(&residuals, group, 1.0 / group->count, mean, 1.0 / group->count);
	return residuals_finish(&residuals, mean);
}

Estimate
estimate_share_up_to(const Dataset *data, const Group *group, guint level, double supposed)
{
	Estimate share = estimate_mean(data, group, SCORE_UP_TO_LEVEL + level);

	if (group->count >= SMALL_GROUP || isnan(share.se))
		return share;
	double variance = data->clustering[level] * supposed * (1 - supposed);

	share.se = fmax(share.se, sqrt(variance / group->count));
	share.reason = share.se > 0 ? NULL : share.reason;
	return share;
}

static Estimate
difference_of(const Dataset *data, const Group *a, const Group *b, Score score, double least_variance)
{
	g_auto(Residuals) residuals = residuals_new(data, score);
	double mean_a = mean_score(data, a, score), mean_b = mean_score(data, b, score);
	guint fewer = MIN(a->count, b->count);

	residuals_add(&residuals, a, 1.0 / a->count, mean_a, 1.0 / fewer);
	residuals_add(&residuals, b, -1.0 / b->count, mean_b, 1.0 / fewer);
	residuals.least_by_items = least_variance * (1.0 / a->count + 1.0 / b->count);
	return residuals_finish(&residuals, mean_a - mean_b);
}

Estimate
estimate_difference(const Dataset *data, const Group *a, const Group *b, Score score)
{
	return lacks_levels(data, score) ? estimate_undefined(NO_LEVELS) : difference_of(data, a, b, score, 0);
}

Estimate
estimate_among_many(const Dataset *data, const Group *a, const Group *b, Score score)
{
	if (lacks_levels(data, score))
		return estimate_undefined(NO_LEVELS);
	g_autofree double *of_a = group_scores(data, a, score);
	g_autofree double *of_b = group_scores(data, b, score);
	double ss = (a->count - 1) * variance_of(of_a, a->count) + (b->count - 1) * variance_of(of_b, b->count);

	return difference_of(data, a, b, score, ss / (a->count + b->count - 2));
}

/* Both origins' items in one application. */
typedef struct {
	Group a, b;
	double mean_a, mean_b;
} Stratum;

static GArray *
shared_strata(const Dataset *data, const Group *a, const Group *b, Score score)
{
	GArray *strata = g_array_new(false, false, sizeof(Stratum));

	for (guint application = 0; application < data->applications->len; application++) {
		Stratum stratum = { group_within(data, a, application), group_within(data, b, application) };

		if (stratum.a.count > 0 && stratum.b.count > 0) {
			stratum.mean_a = mean_score(data, &stratum.a, score);
			stratum.mean_b = mean_score(data, &stratum.b, score);
			g_array_append_val(strata, stratum);
		}
	}
	return strata;
}

/* Residuals are from the additive fit, since an origin's only item in an application has none of its own. */
static void
add_stratum(Residuals *residuals, const Stratum *stratum, double difference, double information)
{
	double size = stratum->a.count + stratum->b.count;
	double share_a = stratum->a.count / size, share_b = stratum->b.count / size;
	double mean = share_a * stratum->mean_a + share_b * stratum->mean_b;

	residuals_add(residuals, &stratum->a, share_b / information, mean + share_b * difference,
	              1 / size + square(share_b) / information);
	residuals_add(residuals, &stratum->b, -share_a / information, mean - share_a * difference,
	              1 / size + square(share_a) / information);
}

Estimate
estimate_adjusted(const Dataset *data, const Group *a, const Group *b, Score score)
{
	if (lacks_levels(data, score))
		return estimate_undefined(NO_LEVELS);
	g_autoptr(GArray) strata = shared_strata(data, a, b, score);
	g_auto(Residuals) residuals = residuals_new(data, score);
	double information = 0, sum = 0;

	if (strata->len == 0)
		return estimate_undefined("The two origins have no application in common.");
	for (guint i = 0; i < strata->len; i++) {
		const Stratum *stratum = &g_array_index(strata, Stratum, i);
		double weight = 1 / (1.0 / stratum->a.count + 1.0 / stratum->b.count);

		information += weight;
		sum += weight * (stratum->mean_a - stratum->mean_b);
	}
	for (guint i = 0; i < strata->len; i++)
		add_stratum(&residuals, &g_array_index(strata, Stratum, i), sum / information, information);
	return residuals_finish(&residuals, sum / information);
}

Estimate
estimate_subtract(Estimate a, Estimate b)
{
	Estimate difference = { a.value - b.value, hypot(a.se, b.se),
		                    combined_df(square(a.se), a.df, square(b.se), b.df), a.floor - b.ceiling,
		                    a.ceiling - b.floor };

	if (fmin(a.df, b.df) < FEW_DF)
		difference.df = fmin(a.df, b.df);
	if (!(difference.se > 0))
		difference.reason = isnan(b.se) ? b.reason : a.reason;
	return difference;
}

double
estimate_p(Estimate estimate)
{
	return t_two_sided(ratio(estimate.value, estimate.se), estimate.df);
}

Limits
estimate_limits(Estimate estimate, double confidence)
{
	if (!(estimate.se > 0))
		return (Limits){ NAN, NAN };
	double reach = t_quantile((1 + confidence) / 2, estimate.df) * estimate.se;

	return (Limits){ fmax(estimate.floor, estimate.value - reach),
		             fmin(estimate.ceiling, estimate.value + reach) };
}
