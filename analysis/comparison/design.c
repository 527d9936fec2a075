#include "analysis/comparison/design.h"

#define UNEQUAL_RATINGS 1.5 /* the ratio of two origins' ratings per item */

/* The harmonic mean, to a tenth. */
static double
ratings_per_item(const Dataset *data, const Group *group)
{
	double sum = 0;

	for (guint i = 0; i < group->count; i++)
		sum += 1.0 / sample_item_size(data->sample, group->items[i]);
	return round(10 * group->count / sum + 1e-9) / 10;
}

static guint *
count_by_rater(const Dataset *data, const Group *group)
{
	const Sample *sample = data->sample;
	guint *counts = g_new0(guint, sample->rater_count + 1);

	for (const guint *item = group->items; item < group->items + group->count; item++) {
		for (guint row = sample->starts[*item]; row < sample->starts[*item + 1]; row++)
			counts[sample->rows[row].rater]++;
	}
	return counts;
}

static bool
have_separate_raters(const Dataset *data, const Group *a, const Group *b)
{
	g_autofree guint *of_a = count_by_rater(data, a);
	g_autofree guint *of_b = count_by_rater(data, b);
	guint one_sided = 0, all = 0;

	for (guint rater = 0; rater < data->sample->rater_count; rater++) {
		guint count = of_a[rater] + of_b[rater];

		all += count;
		one_sided += count > 2 && (of_a[rater] == 0 || of_b[rater] == 0) ? count : 0;
	}
	return 2 * one_sided > all;
}

PairDesign
pair_design(const Dataset *data, const Group *a, const Group *b)
{
	double per_a = ratings_per_item(data, a), per_b = ratings_per_item(data, b);

	return (PairDesign){
		.different_applications = !groups_cover_same_applications(data, a, b),
		.unequal_ratings = fmax(per_a, per_b) > UNEQUAL_RATINGS * fmin(per_a, per_b),
		.separate_raters = have_separate_raters(data, a, b),
		.ratings_per_a = per_a,
		.ratings_per_b = per_b,
	};
}

PairTest
pair_test(PairDesign design)
{
	if (design.different_applications)
		return TEST_ADJUSTED_MEAN;
	return design.unequal_ratings || design.separate_raters ? TEST_POOLED_MEAN : TEST_KS;
}
