#include "analysis/results/rater_groups.h"

#include "analysis/ratings_part.h"
#include "base/text.h"

/* Some of the ratings, on the whole's scale and with its margin. */
typedef struct {
	Ratings *ratings;
	Dataset *data;
} Part;

static Part
part_new(const Dataset *whole, Ratings *ratings)
{
	Part part = { ratings, dataset_new(ratings, whole->settings, NULL) }; /* see rater_groups_check() */

	part.data->mean_margin = whole->mean_margin;
	part.data->floor = whole->floor;
	part.data->ceiling = whole->ceiling;
	return part;
}

static void
part_clear(Part *part)
{
	dataset_free(part->data);
	ratings_free(part->ratings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Part, part_clear)

/* A part may lack an origin, and then its main comparison is another, or none. */
static const char *
why_no_seeded(const Dataset *whole, const Dataset *part)
{
	if (whole->main_a == NULL)
		return "The study has no main comparison of origins.";
	return part->main_a != NULL && g_str_equal(part->main_b->name, whole->main_b->name)
	           ? NULL
	           : "These ratings do not cover both origins.";
}

char *
rater_group_label(const RaterGroup *group)
{
	return g_strconcat(group->name, group->kind == RATERS_PROGRAM ? " (program)" : "", NULL);
}

/* Sorted. `ratings` may be NULL. */
static GPtrArray *
group_names(const Ratings *ratings)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *names = g_ptr_array_new();

	for (guint rater = 0; ratings != NULL && rater < ratings->rater_count; rater++) {
		char *name = (char *)ratings_group_of(ratings, rater);

		if (name != NULL && g_hash_table_add(seen, name))
			g_ptr_array_add(names, name);
	}
	g_ptr_array_sort(names, compare_texts);
	return names;
}

bool
rater_groups_check(const Dataset *data, GError **error)
{
	const Ratings *programs = data->ratings->programs;
	g_autoptr(GPtrArray) of_people = group_names(data->ratings), of_programs = group_names(programs);

	if (of_people->len > MOST_RATER_GROUPS || of_programs->len > MOST_RATER_GROUPS)
		return error_set(error, ERROR_TOO_LARGE, "There are %u %s, and an analysis takes at most %d. %s",
		                 MAX(of_people->len, of_programs->len),
		                 of_people->len > of_programs->len ? "groups of raters" : "programs",
		                 MOST_RATER_GROUPS, "Merge some, or leave some out.");
	g_autoptr(Dataset) fitted = programs != NULL ? dataset_new(programs, data->settings, error) : NULL;

	return programs == NULL || fitted != NULL;
}

static Ratings *
ratings_of_group(const Ratings *people, const RaterGroup *group)
{
	const Ratings *source = group->kind == RATERS_PROGRAM ? people->programs : people;
	g_autofree bool *is_in = g_new0(bool, source->rater_count + 1);

	for (guint rater = 0; rater < source->rater_count; rater++)
		is_in[rater] =
		    group->kind == RATERS_EVERYONE || g_strcmp0(ratings_group_of(source, rater), group->name) == 0;
	return ratings_part(source, is_in, people);
}

/* A copy that may outlive the part, under the name that the whole analysis has for it. */
static Group
origin_without_list(Group origin, const Group *of_whole)
{
	return (Group){ of_whole->name, of_whole->role, origin.count };
}

static void
describe_group(RaterGroup *group, const Dataset *whole, const Dataset *data)
{
	g_autoptr(Sample) sample = group_sample(data, &data->faulty, SCORE_RATING);
	g_autoptr(Model) model = model_new(sample, FIT_REML);
	g_autoptr(Weights) weights = weights_of_mean(data, &data->faulty);

	group->is_small = group->kind != RATERS_PROGRAM && sample->rater_count < FEW_PEOPLE;
	group->mean = estimate_of(weights, SCORE_RATING);
	group->agreement = agreement_of(sample, model);
	if (group->kind == RATERS_PROGRAM && sample->rater_count == 1)
		group->agreement.single.reason = "A program’s agreement with itself needs two runs.";
	group->why_no_seeded = why_no_seeded(whole, data);
	group->seeded.mean = estimate_undefined(group->why_no_seeded);
	if (group->why_no_seeded != NULL)
		return;
	group->seeded = comparison_of(data, data->main_a, data->main_b);
	group->seeded.a = origin_without_list(group->seeded.a, whole->main_a);
	group->seeded.b = origin_without_list(group->seeded.b, whole->main_b);
}

/* Everyone's verdict is the study's own, and stays as it is. */
static void
correct_groups(const RaterGroups *groups, const Dataset *whole)
{
	g_autoptr(GPtrArray) tests = g_ptr_array_new();

	for (RaterGroup *group = groups->at; group < groups->at + groups->count; group++) {
		if (group->why_no_seeded == NULL && group->kind != RATERS_EVERYONE)
			g_ptr_array_add(tests, &group->seeded);
	}
	comparisons_correct(whole, (Comparison **)tests->pdata, tests->len);
}

static Estimate
compare_on(const Weights *a, const Weights *b, Sides *each)
{
	*each = (Sides){ estimate_of(a, SCORE_RATING).value, estimate_of(b, SCORE_RATING).value };
	return estimate_paired(a, b);
}

static void
compare_ratings(RaterGroupPair *pair, const Dataset *a, const Dataset *b)
{
	g_autoptr(Weights) of_a = weights_of_mean(a, &a->faulty), of_b = weights_of_mean(b, &b->faulty);
	g_autoptr(Sample) sample_a = group_sample(a, &a->faulty, SCORE_RATING);
	g_autoptr(Sample) sample_b = group_sample(b, &b->faulty, SCORE_RATING);

	pair->items = a->faulty.count;
	pair->differences[ASPECT_HARSHNESS] = compare_on(of_a, of_b, &pair->means);
	if (pair->items == 0)
		pair->differences[ASPECT_HARSHNESS].reason = "The two groups have rated no item in common.";
	pair->concordance = concordance_of((RaterSide){ sample_a, a->ratings->is_of_programs },
	                                   (RaterSide){ sample_b, b->ratings->is_of_programs });
	pair->differences[ASPECT_AGREEMENT] = pair->concordance.gap;
}

static void
compare_verdicts(RaterGroupPair *pair, const Dataset *whole, const Dataset *a, const Dataset *b)
{
	pair->seeded_differences = (Sides){ NAN, NAN };
	pair->differences[ASPECT_SEEDED] = estimate_undefined(why_no_seeded(whole, a));
	if (pair->differences[ASPECT_SEEDED].reason != NULL)
		return;
	g_autoptr(Weights) of_a = weights_of_difference(a, a->main_a, a->main_b, a->application_of);
	g_autoptr(Weights) of_b = weights_of_difference(b, b->main_a, b->main_b, b->application_of);

	pair->differences[ASPECT_SEEDED] = compare_on(of_a, of_b, &pair->seeded_differences);
}

static void
compare_pair(RaterGroupPair *pair, const Dataset *whole, const Ratings *of_a, const Ratings *of_b)
{
	g_auto(Part) a = part_new(whole, ratings_part(of_a, NULL, of_b));
	g_auto(Part) b = part_new(whole, ratings_part(of_b, NULL, of_a));

	compare_ratings(pair, a.data, b.data);
	compare_verdicts(pair, whole, a.data, b.data);
}

static Verdict
verdict_of(Estimate difference, double margin)
{
	Interval limits = estimate_interval90(difference);
	bool is_within = limits.lower > -margin && limits.upper < margin;
	Finding differs = estimate_differs_from_zero(difference);

	if (differs == FINDING_UNKNOWN)
		return VERDICT_UNTESTABLE;
	if (differs == FINDING_YES)
		return is_within ? VERDICT_SLIGHTLY_DIFFERENT : VERDICT_DIFFERENT;
	return is_within ? VERDICT_EQUIVALENT : VERDICT_UNDECIDED;
}

/* Agreeing better than people do with each other is no reason to call two groups unlike. */
static Verdict
verdict_for_all(const RaterGroupPair *pair, Aspect aspect)
{
	Estimate difference = pair->differences[aspect];
	bool is_no_worse = aspect == ASPECT_AGREEMENT &&
	                   estimate_interval90(difference).lower > -AGREEMENT_MARGIN &&
	                   (difference.value > 0 || estimate_differs_from_zero(difference) == FINDING_NO);

	return is_no_worse ? VERDICT_EQUIVALENT : pair->verdicts[aspect];
}

/* One difference is enough to make groups differ, but they are alike only if nothing is left open. */
static bool
weighs_more(const RaterGroupPair *pair, Aspect aspect, const RaterGroups *groups)
{
	static const int WEIGHTS[] = {
		[VERDICT_EQUIVALENT] = 0, [VERDICT_SLIGHTLY_DIFFERENT] = 1, [VERDICT_UNTESTABLE] = 2,
		[VERDICT_UNDECIDED] = 3,  [VERDICT_DIFFERENT] = 4,
	};
	int lead = WEIGHTS[verdict_for_all(pair, aspect)] - WEIGHTS[groups->verdict];

	return groups->leading == NULL || lead > 0 ||
	       (lead == 0 && estimate_p(pair->differences[aspect]) <
	                         estimate_p(groups->leading->differences[groups->leading_aspect]));
}

/* Holm's correction is over all pairs and aspects, since any one of them can make the verdict "different". */
static void
judge_pairs(RaterGroups *groups, const Dataset *whole)
{
	Aspect aspects = whole->main_a != NULL ? ASPECTS : ASPECT_SEEDED;
	g_autoptr(GPtrArray) tests = g_ptr_array_new();

	for (RaterGroupPair *pair = groups->pairs; pair < groups->pairs + groups->pair_count; pair++) {
		for (Aspect aspect = 0; aspect < aspects; aspect++)
			g_ptr_array_add(tests, &pair->differences[aspect]);
	}
	estimates_correct((Estimate **)tests->pdata, tests->len);
	for (RaterGroupPair *pair = groups->pairs; pair < groups->pairs + groups->pair_count; pair++) {
		for (Aspect aspect = 0; aspect < aspects; aspect++) {
			pair->verdicts[aspect] =
			    verdict_of(pair->differences[aspect],
			               aspect == ASPECT_AGREEMENT ? AGREEMENT_MARGIN : whole->mean_margin);
			if (weighs_more(pair, aspect, groups)) {
				groups->verdict = verdict_for_all(pair, aspect);
				groups->leading = pair;
				groups->leading_aspect = aspect;
			}
		}
	}
}

static RaterGroups
list_groups(Arena *arena, const Ratings *people)
{
	g_autoptr(GPtrArray) of_people = group_names(people), programs = group_names(people->programs);
	RaterGroups groups = { arena_array(arena, RaterGroup, of_people->len + 1 + programs->len),
		                   .programs = programs->len };

	for (guint i = 0; i < of_people->len; i++)
		groups.at[groups.count++] = (RaterGroup){ of_people->pdata[i], RATERS_GROUP };
	if (programs->len > 0)
		groups.at[groups.count++] = (RaterGroup){ "all people", RATERS_EVERYONE };
	for (guint i = 0; i < programs->len; i++)
		groups.at[groups.count++] = (RaterGroup){ programs->pdata[i], RATERS_PROGRAM };
	for (guint rater = 0; of_people->len > 0 && rater < people->rater_count; rater++)
		groups.ungrouped_raters += ratings_group_of(people, rater) == NULL;
	groups.unmatched_ratings = people->programs != NULL ? people->programs->count : 0;
	return groups;
}

static bool
is_pair(const RaterGroup *a, const RaterGroup *b)
{
	return a->kind == RATERS_PROGRAM ? b->kind == RATERS_EVERYONE : b->kind == RATERS_GROUP && a < b;
}

RaterGroups
rater_groups_of(Arena *arena, const Dataset *data)
{
	RaterGroups groups = list_groups(arena, data->ratings);
	g_autofree Part *parts = g_new0(Part, groups.count + 1);

	for (guint i = 0; i < groups.count; i++) {
		parts[i] = part_new(data, ratings_of_group(data->ratings, &groups.at[i]));
		describe_group(&groups.at[i], data, parts[i].data);
		if (groups.at[i].kind == RATERS_PROGRAM)
			groups.unmatched_ratings -= parts[i].ratings->count;
	}
	groups.pairs = arena_array(arena, RaterGroupPair, groups.count * groups.count / 2);
	for (guint a = 0; a < groups.count; a++) {
		for (guint b = 0; b < groups.count; b++) {
			if (!is_pair(&groups.at[a], &groups.at[b]))
				continue;
			groups.pairs[groups.pair_count] = (RaterGroupPair){ &groups.at[a], &groups.at[b] };
			compare_pair(&groups.pairs[groups.pair_count++], data, parts[a].ratings, parts[b].ratings);
		}
	}
	for (guint i = 0; i < groups.count; i++)
		part_clear(&parts[i]);
	correct_groups(&groups, data);
	judge_pairs(&groups, data);
	return groups;
}
