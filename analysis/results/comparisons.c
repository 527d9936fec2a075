#include "analysis/results/comparisons.h"

#include "analysis/math/distributions.h"

static Group
part_of(const Dataset *data, const Group *group, guint application)
{
	return application == ALL_APPLICATIONS ? *group : group_within(data, group, application);
}

Pair
pair_of(const Dataset *data, const Group *a, const Group *b, guint application)
{
	Group of_a = part_of(data, a, application), of_b = part_of(data, b, application);
	g_autofree double *means_a = group_sorted_means(data, &of_a), *means_b = group_sorted_means(data, &of_b);
	Pair pair = { comparison_of(data, &of_a, &of_b), a == data->main_a,
		          ks_test(means_a, of_a.count, means_b, of_b.count) };

	pair.ks_of_means_p_holm = pair.ks_of_means.p;
	pair.pooled_mean = pair.test.mean;
	pair.pooled_severe = pair.test.severe;
	if (application == ALL_APPLICATIONS && data->applications->len > 1) {
		g_autoptr(Weights) weights = weights_of_difference(data, a, b, NULL);

		pair.pooled_mean = estimate_of(weights, SCORE_RATING);
		pair.pooled_severe = estimate_of(weights, score_severe(data));
	}
	return pair;
}

static void
add_pair(GArray *pairs, const Dataset *data, const Group *a, const Group *b, guint application)
{
	if (part_of(data, a, application).count > 0 && part_of(data, b, application).count > 0) {
		Pair pair = pair_of(data, a, b, application);

		g_array_append_val(pairs, pair);
	}
}

Pairs
pairs_within(Arena *arena, const Dataset *data, guint application)
{
	GArray *pairs = g_array_new(true, false, sizeof(Pair));

	if (data->pooled != NULL)
		add_pair(pairs, data, data->pooled, data->reference, application);
	for (guint i = 0; i < data->faulty_origin_count; i++) {
		for (guint j = i + 1; j < data->faulty_origin_count; j++) {
			const Group *first = dataset_origin(data, i), *second = dataset_origin(data, j);

			if (first == data->reference)
				add_pair(pairs, data, second, first, application);
			else
				add_pair(pairs, data, first, second, application);
		}
	}
	guint count = pairs->len;

	return (Pairs){ arena_keep(arena, g_array_free(pairs, false)), count };
}

static void
correct_some(const Dataset *data, const Pairs *lists, guint count, bool of_all_seeded)
{
	g_autoptr(GPtrArray) pairs = g_ptr_array_new();

	for (const Pairs *list = lists; list < lists + count; list++) {
		for (Pair *pair = list->at; pair < list->at + list->count; pair++) {
			if ((pair->test.a.role == ROLE_POOLED) == of_all_seeded)
				g_ptr_array_add(pairs, pair);
		}
	}
	g_autofree Comparison **tests = g_new0(Comparison *, pairs->len + 1);
	g_autofree double *p = g_new0(double, pairs->len + 1);

	for (guint i = 0; i < pairs->len; i++) {
		tests[i] = &((Pair *)pairs->pdata[i])->test;
		p[i] = ((Pair *)pairs->pdata[i])->ks_of_means.p;
	}
	comparisons_correct(data, tests, pairs->len);
	holm_correct(p, pairs->len);
	for (guint i = 0; i < pairs->len; i++)
		((Pair *)pairs->pdata[i])->ks_of_means_p_holm = p[i];
}

/* All seeded faults together repeat the items of the single origins, so they are corrected apart. */
void
pairs_correct(const Dataset *data, const Pairs *lists, guint count)
{
	correct_some(data, lists, count, false);
	correct_some(data, lists, count, true);
}

LevelShares
level_shares_of(const Dataset *data, const Group *a, const Group *b)
{
	g_autoptr(Weights) weights = weights_of_difference(data, a, b, data->application_of);
	LevelShares shares = { 0 };

	for (guint level = 0; level < data->level_count; level++) {
		Sides sides = estimate_sides(weights, score_at_level(data, level));

		shares.a[level] = sides.a;
		shares.b[level] = sides.b;
	}
	return shares;
}

const Pair *
pairs_main(Pairs pairs)
{
	return pairs.count > 0 && pairs.at->is_main ? pairs.at : NULL;
}
