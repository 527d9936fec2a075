#include "analysis/results/items_needed.h"

#include "analysis/math/distributions.h"

/* The part of the variance of the group's item scores that more ratings would take away. */
static double
noise_of(const Dataset *data, const Group *group, Score score)
{
	g_autoptr(Sample) sample = group_sample(data, group, score);

	return ratio(sample_within_items_ss(sample), sample->count - sample->item_count) /
	       sample_harmonic_size(sample);
}

/* For two one-sided tests and a true difference of 0. The last term allows for estimating the variance. */
static double
items_for(double variance, double margin)
{
	double z = normal_quantile(1 - ALPHA), reach = z + normal_quantile((1 + EQUIVALENCE_POWER) / 2);

	return round_up(square(reach / margin) * variance + square(z) / 2);
}

/* The comparison's own error says what one item of each origin adds to the variance. */
static ItemPlan
plan_for(const Dataset *data, const Comparison *comparison, Estimate difference, Score score, double margin)
{
	if (difference.reason != NULL)
		return (ItemPlan){ NAN, NAN, difference.reason };
	double variance = 2 * square(difference.se) / (1.0 / comparison->shared_a + 1.0 / comparison->shared_b);
	double noise = noise_of(data, &comparison->a, score) + noise_of(data, &comparison->b, score);

	return (ItemPlan){ items_for(variance, margin),
		               items_for(noise > variance ? 0 : variance - noise, margin),
		               "No item of one origin has more than one rating." };
}

static double
larger(double a, double b)
{
	return isnan(a) || a > b ? a : b;
}

ItemsNeeded
items_needed(const Dataset *data, const Comparison *comparison)
{
	ItemPlan mean = plan_for(data, comparison, comparison->mean, SCORE_RATING, data->mean_margin);
	ItemPlan severe =
	    plan_for(data, comparison, comparison->severe, score_severe(data), data->settings->share_margin);

	return (ItemsNeeded){ mean,
		                  severe,
		                  { larger(mean.today, severe.today), larger(mean.unlimited, severe.unlimited),
		                    isnan(mean.today) ? mean.reason : severe.reason } };
}
