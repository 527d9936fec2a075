/* What the reader must know before the results: what was left out, and where the design weakens them. */
#include "analysis/comparison/design.h"
#include "analysis/summary/parts.h"
#include "base/origin.h"

#define FEW_RATERS 8

static void
add_left_out(cJSON *list, const char *what, guint count, const char *one, const char *many, const char *rest)
{
	if (count == 0)
		return;
	g_autofree char *reason = g_strdup_printf("%u %s %s", count, count == 1 ? one : many, rest);
	cJSON *entry = json_append_object(list);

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
	add_left_out(list, "unfinished_raters", out->unfinished_raters, "rater is", "raters are",
	             "left out for not finishing, by the setting \"exclude_unfinished\".");
	add_left_out(list, "unfinished_rows", out->unfinished_rows, "row is", "rows are",
	             "left out with the unfinished raters.");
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
	cJSON *warning = json_append_object(warnings);

	put_text(warning, "code", code);
	put_text(warning, "message", message);
}

static void
check_scale(cJSON *warnings, const Dataset *data)
{
	if (data->level_count == 0)
		warn(warnings, "scale",
		     "%s Shares of severe ratings are left out, and the margin for means is %g of your units.",
		     NO_LEVELS, data->mean_margin);
	else if (!data->settings->levels_named && (data->least > 0 || data->most < data->ceiling))
		warn(
		    warnings, "scale",
		    "The ratings are read as the levels 0-4, but they run only from %g to %g. If your scale is another, "
		    "name its levels with the setting \"levels\".",
		    data->least, data->most);
}

static void
check_reference(cJSON *warnings, const Dataset *data)
{
	const char *name = data->settings->reference;

	if (data->reference == NULL && data->faulty.count > 0 && !g_str_equal(name, origin_name(ORIGIN_REAL)))
		warn(
		    warnings, "reference",
		    "No rated item has the origin \"%s\", which the setting \"reference\" names. Check its spelling.",
		    name);
}

static void
check_pair(cJSON *warnings, const Dataset *data, const Group *a, const Group *b)
{
	PairDesign design = pair_design(data, a, b);

	if (design.unequal_ratings)
		warn(
		    warnings, "unequal_ratings",
		    "The origin \"%s\" has %.1f ratings per item, and \"%s\" has %.1f. Means of fewer ratings spread "
		    "more, which the KS test can take for a difference. So the verdict rests on the difference of means.",
		    a->name, design.ratings_per_a, b->name, design.ratings_per_b);
	if (design.separate_raters)
		warn(
		    warnings, "separate_raters",
		    "Most ratings of the origins \"%s\" and \"%s\" come from raters who saw only one of them, and the KS "
		    "test can take strict raters for severe faults. So the verdict rests on the difference of means.",
		    a->name, b->name);
	if (design.different_applications)
		warn(warnings, "different_applications",
		     "The origins \"%s\" and \"%s\" do not cover the same applications, so pooling mixes origin with "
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
	check_reference(warnings, data);
	if (data->main_a != NULL)
		check_pair(warnings, data, data->main_a, data->main_b);
}
