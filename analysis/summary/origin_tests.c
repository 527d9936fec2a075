/* Do the origins differ at all? Tests over all of them at once, on the items' means. */
#include "analysis/comparison/ranks.h"
#include "analysis/summary/parts.h"

#define FEWEST_FOR_CHI_SQUARE 5 /* items in each origin */

static const char TOO_FEW_ORIGINS[] = "There are fewer than two origins to compare.";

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

/* What misleads KS in a pair misleads a test of ranks over all origins too. NULL if nothing does. */
static const char *
why_kruskal_is_unfit(const cJSON *comparisons, const Sample *means)
{
	const cJSON *comparison;

	for (guint origin = 0; origin < means->item_count; origin++) {
		if (sample_item_size(means, origin) < FEWEST_FOR_CHI_SQUARE)
			return "An origin has fewer than five items, which is too few to trust the Kruskal\u2013Wallis test.";
	}
	cJSON_ArrayForEach(comparison, comparisons) {
		if (!g_str_equal(json_text(comparison, "test"), "ks"))
			return "The origins differ in their applications, raters or ratings per item, which can mislead the "
			       "Kruskal\u2013Wallis test.";
	}
	return NULL;
}

static void
put_kruskal(cJSON *summary, const Sample *means)
{
	g_autofree double *values = g_new(double, means->count);
	g_autofree guint *sizes = g_new(guint, means->item_count);
	cJSON *kruskal = put_object(summary, "kruskal");
	const char *reason = "All items have the same mean.";

	for (guint row = 0; row < means->count; row++)
		values[row] = means->rows[row].value;
	for (guint origin = 0; origin < means->item_count; origin++)
		sizes[origin] = sample_item_size(means, origin);
	double h = kruskal_wallis(values, sizes, means->item_count),
	       p = chi_square_above(h, means->item_count - 1);

	put_number(kruskal, "h", h, reason);
	put_count(kruskal, "df", means->item_count - 1);
	put_number(kruskal, "p", p, reason);
	put_verdict(kruskal, "different", p < ALPHA,
	            isnan(p) ? reason : why_kruskal_is_unfit(json_get(summary, "comparisons"), means));
}

/* Type II, with every F over the spread of items within a cell of origin and application. */
static void
put_factorial(cJSON *summary, const Sample *means)
{
	g_autoptr(Layout) layout = layout_new(means);
	Anova additive = anova_of(means);
	double total = sample_total_ss(means);
	AnovaTerm within = anova_residual(snap(layout->within_cells_ss, total),
	                                  means->count - layout->cell_starts[layout->outer_count]);

	if (within.df == 0)
		within.reason = "No origin has two items in one application, so there is no error to test against.";
	AnovaTerm origin = anova_term(additive.item.ss, additive.item.df, &within);
	AnovaTerm application = anova_term(additive.rater.ss, additive.rater.df, &within);
	AnovaTerm interaction =
	    anova_term(snap(additive.residual.ss - within.ss, total), additive.residual.df - within.df, &within);
	cJSON *table = put_object(summary, "origin_by_application");

	put_anova_term(table, "origin", &origin);
	put_anova_term(table, "application", &application);
	put_anova_term(table, "interaction", &interaction);
	put_anova_residual(table, &within);
}

void
summary_put_origin_tests(cJSON *summary, const Dataset *data)
{
	if (data->faulty_origin_count < 2) {
		put_null(summary, "kruskal", TOO_FEW_ORIGINS);
		put_null(summary, "origin_by_application", TOO_FEW_ORIGINS);
		return;
	}
	g_autoptr(Sample) means = means_sample_new(data);

	put_kruskal(summary, means);
	if (means->rater_count < 2)
		put_null(summary, "origin_by_application", "The faulty items are not from several applications.");
	else
		put_factorial(summary, means);
}
