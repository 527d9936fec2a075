#include "analysis/results/cautions.h"

#include "base/origin.h"

#define FEW_RATERS 8

typedef struct {
	Arena *arena;
	Cautions cautions;
} List;

static void
add_left_out(List *list, const char *what, guint count, const char *one, const char *many, const char *rest)
{
	if (count > 0)
		list->cautions.at[list->cautions.count++] =
		    (Caution){ what, count,
			           arena_printf(list->arena, "%u %s %s", count, count == 1 ? one : many, rest) };
}

Cautions
cautions_of_left_out(Arena *arena, const Dataset *data, const Survey *survey)
{
	const LeftOut *out = &data->ratings->left_out;
	List *list = &(List){ arena };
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
	return list->cautions;
}

/* These return the warning, or NULL. */
static const char *
check_raters(Arena *arena, const Dataset *data)
{
	guint raters = data->sample->rater_count;

	if (raters == 0 || raters >= FEW_RATERS)
		return NULL;
	return arena_printf(
	    arena, "With fewer than %d raters (here %u), little is known of how other people would rate.",
	    FEW_RATERS, raters);
}

static const char *
check_scale(Arena *arena, const Dataset *data)
{
	Scale scale = data->settings->scale;

	if (data->level_count == 0)
		return arena_printf(
		    arena,
		    "%s Shares of severe ratings are left out, and the margin for means is %g of your units. The setting \"scale\" gives another scale.",
		    NO_LEVELS, data->mean_margin);
	if (data->settings->scale_chosen || data->settings->levels_named ||
	    !(data->least > data->floor || data->most < data->ceiling))
		return NULL;
	return arena_printf(
	    arena,
	    "The ratings are read as the levels %d-%d, but they run only from %g to %g. If your scale is another, give it with the setting \"scale\".",
	    scale.lowest, scale.highest, data->least, data->most);
}

static const char *
check_reference(Arena *arena, const Dataset *data)
{
	const char *name = data->settings->reference;

	if (data->reference != NULL || data->faulty.count == 0 || g_str_equal(name, origin_name(ORIGIN_REAL)))
		return NULL;
	return arena_printf(
	    arena,
	    "No rated item has the origin \"%s\", which the setting \"reference\" names. Check its spelling.",
	    name);
}

Cautions
cautions_of_design(Arena *arena, const Dataset *data)
{
	const Caution checks[] = {
		{ "few_raters", .sentence = check_raters(arena, data) },
		{ "scale", .sentence = check_scale(arena, data) },
		{ "reference", .sentence = check_reference(arena, data) },
	};
	Cautions cautions = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
		if (checks[i].sentence != NULL)
			cautions.at[cautions.count++] = checks[i];
	}
	return cautions;
}
