/* What the reader must know before the results: what was left out, and where the design weakens them. */
#include "analysis/summary_parts.h"

#define FEW_RATERS 8
#define UNEQUAL_RATINGS 1.5 /* the ratio of two origins' ratings per item */

static void
add_left_out(cJSON *list, const char *what, guint count, const char *one, const char *many, const char *rest)
{
	if (count == 0)
		return;
	g_autofree char *reason = g_strdup_printf("%u %s %s", count, count == 1 ? one : many, rest);
	cJSON *entry = append_object(list);

	put_text(entry, "what", what);
	put_count(entry, "count", count);
	put_text(entry, "reason", reason);
}

void
summary_put_left_out(cJSON *summary, const Dataset *data, const Survey *survey)
{
	const LeftOut *out = &data->ratings->left_out;
	cJSON *list = put_array(summary, "left_out");
	guint without_origin = data->origins->len > 0 ? data->faulty.count : 0;

	for (guint origin = 0; origin < data->faulty_origin_count; origin++)
		without_origin -= dataset_origin(data, origin)->count;
	add_left_out(list, "skips", out->skips, "skip is", "skips are", "left out: a skip is no rating.");
	add_left_out(list, "excluded_raters", out->excluded_raters, "rater is", "raters are",
	             "marked as excluded.");
	add_left_out(list, "excluded_rows", out->excluded_rows, "row is", "rows are",
	             "left out with the excluded raters.");
	add_left_out(list, "silent_raters", out->silent_raters, "rater", "raters", "gave no rating.");
	add_left_out(list, "unrated_items", out->unrated_items, "item has", "items have",
	             "no rating that counts.");
	add_left_out(
	    list, "controls", data->controls != NULL ? data->controls->count : 0, "fault-free control is",
	    "fault-free controls are",
	    "left out of the headline agreement, which controls inflate, and of all comparisons of faults.");
	add_left_out(list, "items_without_origin", without_origin, "item is", "items are",
	             "left out of the comparisons of origins, for lack of an origin.");
	add_left_out(list, "excluded_responses", survey != NULL ? survey->excluded : 0, "survey response is",
	             "survey responses are", "marked as excluded.");
}

G_GNUC_PRINTF(3, 4) static void warn(cJSON *warnings, const char *code, const char *format, ...);

static void
warn(cJSON *warnings, const char *code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	cJSON *warning = append_object(warnings);

	put_text(warning, "code", code);
	put_text(warning, "message", message);
}

static void
check_scale(cJSON *warnings, const Dataset *data)
{
	if (data->level_count == 0)
		warn(warnings, "scale",
		     "%s Shares of severe ratings are left out, and the margin for means is %g of your units.",
		     NO_LEVELS, data->settings->mean_margin);
	else if (!data->settings->levels_named && data->least > 0)
		warn(
		    warnings, "scale",
		    "The ratings are read as the levels 0-4, but nobody gave a 0. If your scale is another, name its "
		    "levels with the setting \"levels\".");
}

static void
check_ratings_per_item(cJSON *warnings, const Dataset *data)
{
	const Group *fewest = NULL, *most = NULL;
	double low = INFINITY, high = 0;

	for (guint origin = 0; origin < data->faulty_origin_count; origin++) {
		g_autoptr(Sample) sample = group_sample(data, dataset_origin(data, origin), SCORE_RATING);
		double size = round(10 * sample_harmonic_size(sample) + 1e-9) / 10;

		fewest = size < low ? dataset_origin(data, origin) : fewest;
		most = size > high ? dataset_origin(data, origin) : most;
		low = fmin(low, size);
		high = fmax(high, size);
	}
	if (most != NULL && fewest != NULL && high > UNEQUAL_RATINGS * low)
		warn(
		    warnings, "unequal_ratings",
		    "Items of origin %s have %.1f ratings each, and those of %s %.1f. Means of fewer ratings spread more, "
		    "which the KS test can take for a difference. Rely on the difference of means.",
		    most->name, high, fewest->name, low);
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

static void
check_main_comparison(cJSON *warnings, const Dataset *data)
{
	const Group *a = data->main_a, *b = data->main_b;
	g_autofree guint *of_a = count_by_rater(data, a);
	g_autofree guint *of_b = count_by_rater(data, b);
	guint one_sided = 0, all = 0;

	for (guint rater = 0; rater < data->sample->rater_count; rater++) {
		guint count = of_a[rater] + of_b[rater];

		all += count;
		one_sided += count > 2 && (of_a[rater] == 0 || of_b[rater] == 0) ? count : 0;
	}
	if (2 * one_sided > all)
		warn(
		    warnings, "separate_raters",
		    "Most ratings come from raters who saw only %s or only %s items, so the KS test can take strict raters "
		    "for severe faults. Rely on the difference of means, which allows for that.",
		    a->name, b->name);
	if (!groups_cover_same_applications(data, a, b))
		warn(warnings, "different_applications",
		     "The %s and the %s items do not cover the same applications, so pooling them mixes origin with "
		     "application. The headline compares them within the applications that they share.",
		     a->name, b->name);
}

void
summary_put_warnings(cJSON *summary, const Dataset *data)
{
	cJSON *warnings = put_array(summary, "warnings");
	guint raters = data->sample->rater_count;

	if (raters > 0 && raters < FEW_RATERS)
		warn(
		    warnings, "few_raters",
		    "With fewer than %d raters (here %u), the intervals are wide and may cover less often than they claim.",
		    FEW_RATERS, raters);
	check_scale(warnings, data);
	check_ratings_per_item(warnings, data);
	if (data->main_a != NULL)
		check_main_comparison(warnings, data);
}
