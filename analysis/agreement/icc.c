#include "analysis/agreement/icc.h"

#include "analysis/math/distributions.h"
#include "analysis/math/moments.h"

static const char ALL_EQUAL[] = "All ratings are the same.";
static const char BELOW_CHANCE[] = "Agreement is so far below chance that the formula has no value.";
static const char NO_ERROR[] = "The ratings fit exactly, so there is no error to build an interval from.";

/* The ratings per item that the mean square of items stands for. */
static double
effective_item_size(const Sample *sample, const Anova *anova)
{
	return (sample->count - sample->rater_count) / anova->item.df;
}

Interval
icc_by_f(const Sample *sample, const Model *model, double icc)
{
	const Anova *anova = &model->anova;
	Variances v = model->variances;
	double k1 = effective_item_size(sample, anova),
	       k2 = (sample->count - sample->item_count) / anova->rater.df;
	double odds = v.item / (v.rater + v.residual), item_ms = v.residual + k1 * v.item;
	double freedom = combined_df(k1 * odds * (v.residual + k2 * v.rater) / k2, anova->rater.df,
	                             (1 + k1 * odds * (1 - 1 / k2)) * v.residual, anova->residual.df);
	double limits[] = { item_ms / f_critical(anova->item.df, freedom),
		                item_ms * f_critical(freedom, anova->item.df) };

	for (int side = 0; side < 2; side++) {
		double limit_odds = fmax(0, (limits[side] - v.residual) / (k1 * (v.rater + v.residual)));

		limits[side] = limit_odds / (1 + limit_odds);
	}
	return (Interval){ icc, limits[0], limits[1] };
}

/* The sums behind the one-way reliability, or what leaving out some rows takes from them. */
typedef struct {
	double count, items, sum, squares, within;
} Totals;

static double
reliability_without(const Totals *all, const Totals *part)
{
	double count = all->count - part->count;
	double total = snap(all->squares - part->squares - square(all->sum - part->sum) / count, all->squares);

	return 1 - ratio(ratio(all->within - part->within, count - (all->items - part->items)),
	                 ratio(total, count - 1));
}

static void
totals_add(Totals *totals, const Totals *part)
{
	totals->count += part->count;
	totals->items += part->items;
	totals->sum += part->sum;
	totals->squares += part->squares;
	totals->within += part->within;
}

static double
jackknife_variance(const Moments *jackknife)
{
	return (jackknife->count - 1) / jackknife->count * jackknife->ss;
}

Interval
icc_by_jackknife(const Sample *sample, double icc)
{
	Totals all = { sample->count, sample->item_count, 0, sample_total_ss(sample),
		           sample_within_items_ss(sample) };
	g_autofree Totals *of_rater = g_new0(Totals, sample->rater_count);
	Moments items = { 0 }, raters = { 0 }, rows = { 0 };
	double mean = sample_mean(sample);

	for (guint item = 0; item < sample->item_count; item++) {
		double size = sample_item_size(sample, item), item_mean = sample_item_mean(sample, item);
		Totals of_item = { 0 };

		for (guint i = sample->starts[item]; i < sample->starts[item + 1]; i++) {
			double value = sample->rows[i].value;
			Totals of_row = { 1, size == 1, value - mean, square(value - mean),
				              size == 1 ? 0 : size / (size - 1) * square(value - item_mean) };

			moments_add(&rows, reliability_without(&all, &of_row));
			totals_add(&of_rater[sample->rows[i].rater], &of_row);
			totals_add(&of_item, &of_row);
		}
		of_item.items = 1;
		of_item.within = sample_item_ss(sample, item);
		moments_add(&items, reliability_without(&all, &of_item));
	}
	for (guint rater = 0; rater < sample->rater_count; rater++)
		moments_add(&raters, reliability_without(&all, &of_rater[rater]));

	/* The noise of single ratings is in both of the others, and must count once. */
	double by_items = jackknife_variance(&items);
	double by_raters = jackknife_variance(&raters) - jackknife_variance(&rows);
	if (by_raters < 0)
		by_raters = 0;
	double freedom = combined_df(by_items, items.count - 1, by_raters, raters.count - 1);
	double reach = t_quantile(1 - ALPHA / 2, freedom) * sqrt(by_items + by_raters);

	return (Interval){ icc, icc - reach, icc + reach };
}

Interval
icc_single(const Sample *sample, const Model *model)
{
	Variances v = model->variances;
	double icc = ratio(v.item, v.item + v.rater + v.residual);

	if (isnan(icc))
		return (Interval){ NAN, NAN, NAN, model->reason != NULL ? model->reason : ALL_EQUAL };
	if (v.residual == 0)
		return (Interval){ icc, NAN, NAN, NO_ERROR };
	Interval by_f = icc_by_f(sample, model, icc), by_jackknife = icc_by_jackknife(sample, icc);

	/* fmin and fmax pass over a jackknife that is undefined. */
	return (Interval){ icc, fmax(0, fmin(by_f.lower, by_jackknife.lower)),
		               fmin(1, fmax(by_f.upper, by_jackknife.upper)) };
}

static double
step_up(double icc, double k)
{
	double denominator = 1 + (k - 1) * icc;

	return ratio(k * icc, snap(denominator, 1));
}

Interval
icc_of_mean(Interval single, double k)
{
	return (Interval){ step_up(single.value, k), step_up(single.lower, k), step_up(single.upper, k),
		               single.reason != NULL ? single.reason : BELOW_CHANCE };
}

Interval
item_spread(const Sample *sample, const Model *model)
{
	Variances v = model->variances;

	if (!(v.residual > 0))
		return (Interval){ sqrt(v.item), NAN, NAN, model->reason != NULL ? model->reason : NO_ERROR };
	double item_df = model->anova.item.df, error_df = model->anova.residual.df;
	double size = effective_item_size(sample, &model->anova), item_ms = v.residual + size * v.item;
	double lower = (item_ms - v.residual * f_critical(item_df, error_df)) / f_critical(item_df, INFINITY);
	double upper = (item_ms - v.residual / f_critical(error_df, item_df)) * f_critical(INFINITY, item_df);

	/* The root would magnify what the search leaves of a limit that is 0. */
	return (Interval){ sqrt(v.item), lower > 1e-7 * item_ms ? sqrt(lower / size) : 0, sqrt(upper / size) };
}

/* ICC1 and ICC3, whose limits are exact. */
static ClassicalIcc
exact_form(const AnovaTerm *item, AnovaTerm error, double k)
{
	AnovaTerm test = anova_term(item->ss, item->df, &error);
	double value = ratio(item->ms - error.ms, item->ms + (k - 1) * error.ms);
	double low = test.f / f_critical(item->df, error.df), high = test.f * f_critical(error.df, item->df);
	const char *reason = isnan(value) ? "Every rater gave all items the same rating." : NO_ERROR;

	return (ClassicalIcc){
		{ value, (low - 1) / (low + k - 1), (high - 1) / (high + k - 1), isnan(test.f) ? reason : NULL },
		test,
		error.df,
	};
}

static double
agreement_at(double item_ms, const Anova *anova, double n, double k)
{
	double error = anova->residual.ms;

	return ratio(item_ms - error, item_ms + (k - 1) * error + k * (anova->rater.ms - error) / n);
}

static Interval
agreement_form(const Anova *anova, double n, double k)
{
	double item_ms = anova->item.ms, error = anova->residual.ms, icc = agreement_at(item_ms, anova, n, k);

	if (error == 0)
		return (Interval){ icc, NAN, NAN, isnan(icc) ? ALL_EQUAL : NO_ERROR };
	if (item_ms == 0)
		return (Interval){ icc, NAN, NAN, "All items have the same mean." };
	double weight = k * icc / (n * (1 - icc));
	double freedom =
	    combined_df(weight * anova->rater.ms, k - 1, (1 + (n - 1) * weight) * error, anova->residual.df);

	return (Interval){ icc, agreement_at(item_ms / f_critical(n - 1, freedom), anova, n, k),
		               agreement_at(item_ms * f_critical(freedom, n - 1), anova, n, k), BELOW_CHANCE };
}

void
icc_classical(const Sample *sample, const Anova *anova, ClassicalIcc forms[CLASSICAL_FORMS])
{
	double n = sample->item_count, k = sample->rater_count;

	forms[0] = exact_form(&anova->item, anova_residual(anova->rater.ss + anova->residual.ss, n * (k - 1)), k);
	forms[1] = forms[2] = exact_form(&anova->item, anova->residual, k);
	forms[1].single = agreement_form(anova, n, k);
}
