#include "analysis/agreement/jackknife.h"

#include "analysis/math/moments.h"

/* The sums behind the one-way ANOVA, or what leaving out some rows takes from them. */
typedef struct {
	double count, items, sum, squares, within;
} Totals;

static void
totals_add(Totals *totals, const Totals *part)
{
	totals->count += part->count;
	totals->items += part->items;
	totals->sum += part->sum;
	totals->squares += part->squares;
	totals->within += part->within;
}

static inline double
statistic_without(JackknifeStatistic statistic, const Totals *all, const Totals *part)
{
	double count = all->count - part->count;
	double total_ss = snap(all->squares - part->squares - square(all->sum - part->sum) / count, all->squares);
	double total = ratio(total_ss, count - 1);
	double within = ratio(all->within - part->within, count - (all->items - part->items));

	return statistic == JACKKNIFE_RELIABILITY ? 1 - ratio(within, total) : total - within;
}

static double
jackknife_variance(const Moments *estimates)
{
	return (estimates->count - 1) / estimates->count * estimates->ss;
}

static double
variance_over(JackknifeStatistic statistic, const Totals *all, const Totals *parts, guint count)
{
	Moments estimates = { 0 };

	for (const Totals *part = parts; part < parts + count; part++) {
		if (part->count > 0)
			moments_add(&estimates, statistic_without(statistic, all, part));
	}
	return jackknife_variance(&estimates);
}

Jackknife
jackknife_of(const Sample *sample, JackknifeStatistic statistic)
{
	Totals all = { sample->count, sample->item_count, 0, sample_total_ss(sample),
		           sample_within_items_ss(sample) };
	g_autofree Totals *of_family = g_new0(Totals, sample->item_count);
	g_autofree Totals *of_rater = g_new0(Totals, sample->rater_count);
	Moments rows = { 0 };
	double mean = sample_mean(sample);

	for (guint item = 0; item < sample->item_count; item++) {
		double size = sample_item_size(sample, item), item_mean = sample_item_mean(sample, item);
		double leverage = size == 1 ? 0 : size / (size - 1);
		Totals of_item = { 0 };

		for (guint i = sample->starts[item]; i < sample->starts[item + 1]; i++) {
			double value = sample->rows[i].value;
			Totals of_row = { 1, size == 1, value - mean, square(value - mean),
				              leverage * square(value - item_mean) };

			moments_add(&rows, statistic_without(statistic, &all, &of_row));
			totals_add(&of_rater[sample->rows[i].rater], &of_row);
			totals_add(&of_item, &of_row);
		}
		of_item.items = 1;
		of_item.within *= 1 - 1 / size;
		totals_add(&of_family[sample->families[item]], &of_item);
	}
	/* The noise of single ratings is in both parts, and must count once. */
	double of_raters =
	    variance_over(statistic, &all, of_rater, sample->rater_count) - jackknife_variance(&rows);

	/* A jackknife of m raters measures the variance that m - 1 would have. */
	return (Jackknife){ variance_over(statistic, &all, of_family, sample->item_count),
		                fmax(0, of_raters) * (1 - 1.0 / sample->rater_count) };
}
