#include "analysis/results/origin_tests.h"

#include "analysis/comparison/ranks.h"
#include "analysis/math/distributions.h"

const char TOO_FEW_ORIGINS[] = "There are fewer than two origins to compare.";

/* A row for each item, with its origin in the place of the item and its application in that of the rater. */
static Sample *
means_sample_new(const Dataset *data)
{
	g_autofree guint *used_before = g_new0(guint, data->applications->len + 1);
	Rating *rows = g_new0(Rating, data->faulty.count + 1);
	guint count = 0;

	for (guint origin = 0; origin < data->faulty_origin_count; origin++) {
		const Group *group = dataset_origin(data, origin);

		for (const guint *item = group->items; item < group->items + group->count; item++) {
			rows[count++] = (Rating){ origin, data->application_of[*item], data->means[*item] };
			used_before[data->application_of[*item] + 1] = 1;
		}
	}
	for (guint application = 0; application < data->applications->len; application++)
		used_before[application + 1] += used_before[application];
	for (guint row = 0; row < count; row++)
		rows[row].rater = used_before[rows[row].rater];
	return sample_new(rows, count);
}

static void
find_kruskal(OriginTests *tests, const Sample *means)
{
	g_autofree double *values = g_new(double, means->count);
	g_autofree guint *sizes = g_new(guint, means->item_count);

	for (guint row = 0; row < means->count; row++)
		values[row] = means->rows[row].value;
	for (guint origin = 0; origin < means->item_count; origin++)
		sizes[origin] = sample_item_size(means, origin);
	tests->h = kruskal_wallis(values, sizes, means->item_count);
	tests->df = means->item_count - 1;
	tests->p = chi_square_above(tests->h, tests->df);
}

/* Type II, with every F over the spread of items within a cell of origin and application. */
static void
find_anova(OriginTests *tests, const Sample *means)
{
	g_autoptr(Layout) layout = layout_new(means);
	Anova additive = anova_of(means);
	double total = sample_total_ss(means);
	AnovaTerm within = anova_residual(snap(layout->within_cells_ss, total),
	                                  means->count - layout->cell_starts[layout->outer_count]);

	if (within.df == 0)
		within.reason = "No origin has two items in one application, so there is no error to test against.";
	tests->origin = anova_term(additive.item.ss, additive.item.df, &within);
	tests->application = anova_term(additive.rater.ss, additive.rater.df, &within);
	tests->interaction =
	    anova_term(snap(additive.residual.ss - within.ss, total), additive.residual.df - within.df, &within);
	tests->residual = within;
}

OriginTests
origin_tests_of(const Dataset *data)
{
	if (data->faulty_origin_count < 2)
		return (OriginTests){ .why_no_kruskal = TOO_FEW_ORIGINS, .why_no_anova = TOO_FEW_ORIGINS };
	g_autoptr(Sample) means = means_sample_new(data);
	OriginTests tests = { 0 };

	find_kruskal(&tests, means);
	if (means->rater_count < 2)
		tests.why_no_anova = "The faulty items are not from several applications.";
	else
		find_anova(&tests, means);
	return tests;
}
