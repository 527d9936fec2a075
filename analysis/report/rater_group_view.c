#include "analysis/report/rater_group_view.h"

#include "analysis/report/prose.h"
#include "analysis/report/rating_precision.h"
#include "analysis/report/view_values.h"
#include "analysis/summary/names.h"

#define MOST_PAIRS_IN_WORDS 10 /* the tables have the rest */

/* How a sentence calls the group. */
static void
set_group_name(cJSON *object, const char *key, const RaterGroup *group)
{
	g_autofree char *name = g_strdup_printf("the %s \u201C%s\u201D",
	                                        group->kind == RATERS_PROGRAM ? "program" : "group", group->name);

	json_set_text(object, key, group->kind == RATERS_EVERYONE ? "people" : name);
}

static cJSON *
add_aspect(cJSON *parent, const RaterGroupPair *pair, Aspect aspect, Sides sides, Precision precision)
{
	cJSON *part = add_test(parent, ASPECT_NAMES[aspect], pair->differences[aspect], precision);

	json_set_text(part, "verdict", VERDICT_NAMES[pair->verdicts[aspect]]);
	set_flag(part, "differs", estimate_differs_from_zero(pair->differences[aspect]) == FINDING_YES);
	set_formatted(part, "first", sides.a, precision);
	set_formatted(part, "second", sides.b, precision);
	return part;
}

/* `main` is the view's main comparison, or null. */
static void
describe_pair(cJSON *part, const Dataset *data, const cJSON *main, const RaterGroupPair *pair)
{
	const Concordance *concordance = &pair->concordance;
	bool is_of_one = concordance->is_within[0] != concordance->is_within[1] && pair->b->kind == RATERS_GROUP;

	set_group_name(part, "a", pair->a);
	set_group_name(part, "b", pair->b);
	set_flag(part, "is_of_program", pair->a->kind == RATERS_PROGRAM);
	set_number(part, "items", pair->items);
	json_set_text(part, "seeded", json_text(main, "name_a"));
	json_set_text(part, "reference", json_text(main, "name_b"));
	json_set(part, "within", NULL);
	if (is_of_one)
		set_group_name(part, "within", concordance->is_within[0] ? pair->a : pair->b);
	json_set(part, "small", NULL);
	if (pair->a->is_small || pair->b->is_small)
		set_group_name(part, "small", pair->a->is_small ? pair->a : pair->b);
	add_aspect(part, pair, ASPECT_HARSHNESS, pair->means, precision_of_ratings(data));
	add_aspect(part, pair, ASPECT_AGREEMENT, (Sides){ concordance->between.value, concordance->within.value },
	           AS(FORMAT_TWO));
	add_aspect(part, pair, ASPECT_SEEDED, pair->seeded_differences, precision_of_ratings(data));
	set_flag(part, "is_open",
	         MAX(MAX(pair->verdicts[ASPECT_HARSHNESS], pair->verdicts[ASPECT_AGREEMENT]),
	             pair->verdicts[ASPECT_SEEDED]) <= VERDICT_UNDECIDED);
	prose_set(part, "in_words", part, "report/answers/groups-pair.txt");
}

static void
add_groups(cJSON *part, const RaterGroups *groups)
{
	cJSON *small = cJSON_AddArrayToObject(part, "small_groups");
	guint of_people = 0;

	for (const RaterGroup *group = groups->at; group < groups->at + groups->count; group++) {
		of_people += group->kind == RATERS_GROUP;
		if (group->kind != RATERS_GROUP || !group->is_small)
			continue;
		cJSON *row = json_append_object(small);

		json_set_text(row, "name", group->name);
		set_number(row, "raters", group->agreement.raters);
	}
	set_number(part, "groups_of_people", of_people);
}

void
rater_group_view_add(cJSON *view, const Results *results)
{
	const RaterGroups *groups = &results->rater_groups;
	cJSON *part = add_part(view, "rater_groups", groups->count > 0);

	if (part == NULL)
		return;
	cJSON *leading = add_part(part, "leading", groups->leading != NULL);
	cJSON *pairs = cJSON_AddArrayToObject(part, "pairs_in_words");

	add_groups(part, groups);
	json_set_text(part, "overall", VERDICT_NAMES[groups->verdict]);
	json_set_text(part, "aspect", ASPECT_NAMES[groups->leading_aspect]);
	set_number(part, "programs", groups->programs);
	set_number(part, "pair_count", groups->pair_count);
	set_number(part, "ungrouped_raters", groups->ungrouped_raters);
	set_number(part, "unmatched_ratings", groups->unmatched_ratings);
	set_number(part, "agreement_margin", AGREEMENT_MARGIN);
	if (groups->leading != NULL)
		describe_pair(leading, results->data, json_get(view, "main"), groups->leading);
	for (guint i = 0; groups->pair_count <= MOST_PAIRS_IN_WORDS && i < groups->pair_count; i++)
		describe_pair(json_append_object(pairs), results->data, json_get(view, "main"), &groups->pairs[i]);
}
