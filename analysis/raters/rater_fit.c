#include "analysis/raters/rater_fit.h"

#define FEWEST_FOR_CORRELATION 3

static void
add_shared(RaterFit *rater, double own, double others)
{
	double own_before = own - rater->own, others_before = others - rater->others;

	rater->shared++;
	rater->own += own_before / rater->shared;
	rater->others += others_before / rater->shared;
	rater->own_ss += own_before * (own - rater->own);
	rater->others_ss += others_before * (others - rater->others);
	rater->products += own_before * (others - rater->others);
}

static double
gap_ss(const RaterFit *rater)
{
	return snap(rater->own_ss + rater->others_ss - 2 * rater->products, rater->own_ss + rater->others_ss);
}

/* A few gaps are often equal by luck, so their variance is taken to be at least the usual one. */
static Estimate
bias_of(const RaterFit *rater, double usual_variance)
{
	if (rater->shared == 0)
		return estimate_undefined("Nobody else rated this rater's items.");
	Estimate bias = { rater->own - rater->others,
		              NAN,
		              rater->shared - 1,
		              -INFINITY,
		              INFINITY,
		              "This rater shares only one item with others." };

	if (rater->shared > 1) {
		bias.se = sqrt(fmax(gap_ss(rater) / bias.df, usual_variance) / rater->shared);
		bias.reason = "Every rater keeps the same distance from the others throughout.";
	}
	return bias;
}

RaterFit *
rater_fits_new(const Dataset *data)
{
	const Sample *sample = data->sample;
	RaterFit *raters = g_new0(RaterFit, sample->rater_count + 1);
	double noise = 1e-20 * square(fmax(fabs(data->least), fabs(data->most))), ss = 0, freedom = 0;

	for (const Rating *row = sample->rows; row != sample->rows + sample->count; row++) {
		double others = sample_item_size(sample, row->item) - 1, mean = data->means[row->item];

		raters[row->rater].ratings++;
		raters[row->rater].sum += row->value;
		if (others > 0)
			add_shared(&raters[row->rater], row->value, mean + (mean - row->value) / others);
	}
	for (RaterFit *rater = raters; rater < raters + sample->rater_count; rater++) {
		if (rater->others_ss <= noise * rater->shared)
			rater->others_ss = rater->products = 0;
		ss += gap_ss(rater);
		freedom += fmax(0, rater->shared - 1);
	}
	for (RaterFit *rater = raters; rater < raters + sample->rater_count; rater++) {
		double correlation = ratio(rater->products, sqrt(rater->own_ss * rater->others_ss));

		rater->bias = bias_of(rater, ratio(ss, freedom));
		rater->correlation = rater->shared < FEWEST_FOR_CORRELATION ? NAN : CLAMP(correlation, -1, 1);
	}
	return raters;
}

const char *
rater_why_no_correlation(const RaterFit *rater)
{
	if (rater->shared < FEWEST_FOR_CORRELATION)
		return "This rater shares too few items with others.";
	return rater->own_ss == 0 ? "This rater gave the same rating throughout."
	                          : "The others rated all of this rater's items alike.";
}

double
rater_typical_correlation(const RaterFit *raters, guint count)
{
	g_autofree double *known = g_new0(double, count + 1);
	guint known_count = 0;

	for (guint i = 0; i < count; i++) {
		if (!isnan(raters[i].correlation))
			known[known_count++] = raters[i].correlation;
	}
	return median_of(known, known_count);
}
