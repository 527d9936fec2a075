#include "analysis/agreement/alpha.h"

#include "analysis/math/midranks.h"

/* The items with several ratings, each replaced by its midrank among them. */
static Sample *
ranked_sample(const Sample *sample)
{
	g_autofree double *ranks = g_new0(double, sample->count + 1);
	Rating *rows = g_new0(Rating, sample->count + 1);
	guint count = 0, items = 0;

	for (guint item = 0; item < sample->item_count; item++) {
		if (sample_item_size(sample, item) < 2)
			continue;
		for (guint i = sample->starts[item]; i < sample->starts[item + 1]; i++, count++) {
			rows[count] = sample->rows[i];
			rows[count].item = items;
			ranks[count] = rows[count].value;
		}
		items++;
	}
	replace_by_midranks(ranks, count);
	for (guint i = 0; i < count; i++)
		rows[i].value = ranks[i];
	return sample_new(rows, count);
}

Interval
alpha_ordinal(const Sample *sample)
{
	if (sample->count == sample->item_count)
		return (Interval){ NAN, NAN, NAN, "No item has more than one rating." };
	g_autoptr(Sample) ranked = ranked_sample(sample);
	double within = 0;

	for (guint item = 0; item < ranked->item_count; item++)
		within += sample_item_ss(ranked, item) / (1 - 1.0 / sample_item_size(ranked, item));
	double alpha = 1 - ratio(within / ranked->count, sample_total_ss(ranked) / (ranked->count - 1));

	if (isnan(alpha))
		return (Interval){ NAN, NAN, NAN, "The ratings of items with several are all the same." };
	Interval interval = icc_by_jackknife(ranked, alpha);

	if (!(interval.upper > interval.lower))
		return (Interval){ alpha, NAN, NAN, "Too few items differ to build an interval from." };
	return (Interval){ alpha, fmax(-1, interval.lower), fmin(1, interval.upper) };
}
