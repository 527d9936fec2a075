/* Which raters are strict, lenient, or out of line? Each is set against the other raters of the same items.
 */
#include "analysis/summary_parts/parts.h"

#define FEWEST_FOR_CORRELATION 3
#define FEWEST_FOR_OUT_OF_LINE 10
#define ORDINARY 0.8 /* raters differ in care, so this share of the typical correlation is still ordinary */

/* Running moments of a rater's ratings (own) and of the others' means, over the items that they share. */
typedef struct {
	double ratings, sum; /* of all the rater's ratings */
	double shared, own, others, own_ss, others_ss, products;
	Estimate bias;
	double correlation;
} Rater;

static void
add_shared(Rater *rater, double own, double others)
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
gap_ss(const Rater *rater)
{
	return snap(rater->own_ss + rater->others_ss - 2 * rater->products, rater->own_ss + rater->others_ss);
}

/* A few gaps are often equal by luck, so their variance is taken to be at least the usual one. */
static Estimate
bias_of(const Rater *rater, double usual_variance)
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

static Rater *
measure_raters(const Dataset *data)
{
	const Sample *sample = data->sample;
	Rater *raters = g_new0(Rater, sample->rater_count + 1);
	double noise = 1e-20 * square(fmax(fabs(data->least), fabs(data->most))), ss = 0, freedom = 0;

	for (const Rating *row = sample->rows; row != sample->rows + sample->count; row++) {
		double others = sample_item_size(sample, row->item) - 1, mean = data->means[row->item];

		raters[row->rater].ratings++;
		raters[row->rater].sum += row->value;
		if (others > 0)
			add_shared(&raters[row->rater], row->value, mean + (mean - row->value) / others);
	}
	for (Rater *rater = raters; rater < raters + sample->rater_count; rater++) {
		if (rater->others_ss <= noise * rater->shared)
			rater->others_ss = rater->products = 0;
		ss += gap_ss(rater);
		freedom += fmax(0, rater->shared - 1);
	}
	for (Rater *rater = raters; rater < raters + sample->rater_count; rater++) {
		double correlation = ratio(rater->products, sqrt(rater->own_ss * rater->others_ss));

		rater->bias = bias_of(rater, ratio(ss, freedom));
		rater->correlation = rater->shared < FEWEST_FOR_CORRELATION ? NAN : CLAMP(correlation, -1, 1);
	}
	return raters;
}

static const char *
why_no_correlation(const Rater *rater)
{
	if (rater->shared < FEWEST_FOR_CORRELATION)
		return "This rater shares too few items with others.";
	return rater->own_ss == 0 ? "This rater gave the same rating throughout."
	                          : "The others rated all of this rater's items alike.";
}

static cJSON *
append_rater(cJSON *list, const char *name, const Rater *rater)
{
	cJSON *row = append_object(list);
	Limits limits = estimate_limits(rater->bias, 1 - ALPHA);

	put_text(row, "rater", name);
	put_count(row, "ratings", rater->ratings);
	put_number(row, "mean", rater->sum / rater->ratings, NULL);
	put_number(row, "bias", rater->bias.value, rater->bias.reason);
	put_number(row, "lower", limits.lower, rater->bias.reason);
	put_number(row, "upper", limits.upper, rater->bias.reason);
	put_number(row, "correlation", rater->correlation, why_no_correlation(rater));
	return row;
}

/* Lists those with a significant p and a key below `below`, the lowest key first. */
static void
put_marked(cJSON *list, const Dataset *data, const Rater *raters, const double *p, const double *keys,
           double below)
{
	guint count = data->sample->rater_count;
	g_autofree double *marked = g_new0(double, count + 1);

	for (guint i = 0; i < count; i++)
		marked[i] = p[i] < ALPHA && keys[i] < below ? keys[i] : INFINITY;
	g_autofree guint *order = order_of(marked, count);

	for (const guint *i = order; i < order + count && isfinite(marked[*i]); i++)
		put_number(append_rater(list, data->ratings->raters[*i], &raters[*i]), "p_holm", p[*i], NULL);
}

static void
put_biased(cJSON *object, const Dataset *data, const Rater *raters)
{
	guint count = data->sample->rater_count;
	g_autofree double *p = g_new0(double, count + 1);
	g_autofree double *biases = g_new0(double, count + 1);
	g_autofree double *negated = g_new0(double, count + 1);

	for (guint i = 0; i < count; i++) {
		p[i] = estimate_p(raters[i].bias);
		biases[i] = raters[i].bias.value;
		negated[i] = -biases[i];
	}
	holm_correct(p, count);
	put_marked(put_array(object, "strict"), data, raters, p, negated, 0);
	put_marked(put_array(object, "lenient"), data, raters, p, biases, 0);
}

static double
median_correlation(const Rater *raters, guint count)
{
	g_autofree double *known = g_new0(double, count + 1);
	guint known_count = 0;

	for (guint i = 0; i < count; i++) {
		if (!isnan(raters[i].correlation))
			known[known_count++] = raters[i].correlation;
	}
	qsort(known, known_count, sizeof *known, compare_doubles);
	return known_count == 0 ? NAN : (known[(known_count - 1) / 2] + known[known_count / 2]) / 2;
}

/* Out of line is below half the typical correlation, and below an ordinary one beyond chance. */
static void
put_out_of_line(cJSON *object, const Dataset *data, const Rater *raters)
{
	guint count = data->sample->rater_count;
	double typical = median_correlation(raters, count);
	g_autofree double *p = g_new0(double, count + 1);
	g_autofree double *correlations = g_new0(double, count + 1);

	for (guint i = 0; i < count; i++) {
		bool testable = raters[i].shared >= FEWEST_FOR_OUT_OF_LINE && raters[i].others_ss > 0 && typical > 0;

		/* One rating throughout follows the others no better than guessing does. */
		correlations[i] = isnan(raters[i].correlation) ? 0 : raters[i].correlation;
		p[i] = testable ? normal_below((atanh(correlations[i]) - atanh(ORDINARY * typical)) *
		                               sqrt(raters[i].shared - 3))
		                : NAN;
	}
	holm_correct(p, count);
	put_number(object, "typical_correlation", typical, "No rater shares enough items with varied ratings.");
	put_marked(put_array(object, "out_of_line"), data, raters, p, correlations, typical / 2);
}

void
summary_put_raters(cJSON *summary, const Dataset *data)
{
	g_autofree Rater *raters = measure_raters(data);
	cJSON *object = put_object(summary, "raters");

	put_biased(object, data, raters);
	put_out_of_line(object, data, raters);

	cJSON *all = put_array(object, "all");
	for (guint i = 0; i < data->sample->rater_count; i++)
		append_rater(all, data->ratings->raters[i], &raters[i]);
}
