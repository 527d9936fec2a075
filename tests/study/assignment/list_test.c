/* Properties of the drawing of lists, over seeded random sets. */
#include "study/assignment/list.h"

#include <math.h>

/* Item i is of family i % families, so families cut across origins. */
static Pool *
make_pool(const guint sizes[ORIGINS], guint families)
{
	Pool *pool = g_new0(Pool, 1);

	pool->items = g_new0(PoolItem, sizes[0] + sizes[1] + sizes[2] + sizes[3]);
	for (Origin origin = 0; origin < ORIGINS; origin++) {
		for (guint i = 0; i < sizes[origin]; i++, pool->count++)
			pool->items[pool->count] = (PoolItem){ .origin = origin, .family = pool->count % families };
	}
	return pool;
}

static void
split_at_random(guint count, guint sizes[ORIGINS], GRand *random)
{
	for (Origin origin = 0; origin < ORIGINS - 1; origin++)
		count -= sizes[origin] = g_rand_int_range(random, 0, count * 2 / 3 + 1);
	sizes[ORIGINS - 1] = count;
}

static guint
item_at(const GArray *list, guint position)
{
	return g_array_index(list, guint, position);
}

/* Makes a list, checks what holds of every list, and adds it to the load. Returns the most items of one
 * family in it.
 */
static guint
claim_list(const Pool *pool, const guint sizes[ORIGINS], guint *load, guint trials, GRand *random)
{
	g_autoptr(GArray) list = list_balanced(pool, load, trials, random);
	g_autofree guint *per_item = g_new0(guint, pool->count);
	g_autofree guint *per_family = g_new0(guint, pool->count);
	guint per_origin[ORIGINS] = { 0 };
	guint most = 0;

	g_assert_cmpuint(list->len, ==, MIN(trials, pool->count));
	for (guint i = 0; i < list->len; i++) {
		const PoolItem *item = &pool->items[item_at(list, i)];

		g_assert_cmpuint(per_item[item_at(list, i)]++, ==, 0);
		load[item_at(list, i)]++;
		per_origin[item->origin]++;
		per_family[item->family]++;
		most = MAX(most, per_family[item->family]);
	}
	for (Origin origin = 0; origin < ORIGINS; origin++)
		g_assert_cmpfloat(fabs(per_origin[origin] - (double)sizes[origin] * list->len / pool->count), <, 1);
	return most;
}

static guint
spread(const guint *load, guint count)
{
	guint least = G_MAXUINT;
	guint most = 0;

	for (guint i = 0; i < count; i++) {
		least = MIN(least, load[i]);
		most = MAX(most, load[i]);
	}
	return most - least;
}

static void
test_each_round_covers_each_item_once(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int run = 0; run < 300; run++) {
		guint trials = g_rand_int_range(random, 1, 30);
		guint lists = g_rand_int_range(random, 1, 20);
		guint sizes[ORIGINS];

		split_at_random(trials * lists, sizes, random);

		g_autoptr(Pool) pool = make_pool(sizes, trials * lists);
		g_autofree guint *load = g_new0(guint, pool->count);
		for (guint rater = 1; rater <= 2 * lists; rater++) {
			claim_list(pool, sizes, load, trials, random);
			if (rater % lists == 0)
				g_assert_cmpuint(spread(load, pool->count), ==, 0);
		}
	}
}

static void
test_any_set_gives_whole_lists(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);

	for (int run = 0; run < 500; run++) {
		guint count = g_rand_int_range(random, 1, 120);
		guint trials = g_rand_int_range(random, 1, 60);
		guint sizes[ORIGINS];

		split_at_random(count, sizes, random);

		g_autoptr(Pool) pool = make_pool(sizes, count);
		g_autofree guint *load = g_new(guint, count);
		for (guint i = 0; i < count; i++) {
			pool->items[i].family = g_rand_int_range(random, 0, 1 + run % count);
			load[i] = g_rand_int_range(random, 0, 1 + run % 7);
		}
		claim_list(pool, sizes, load, trials, random);
	}
}

static void
test_families_stay_apart_and_loads_even(void)
{
	const guint sizes[ORIGINS] = { 400, 200, 200, 100 };
	const guint family_counts[] = { 50, 53, 60, 100, 300, 450 };
	g_autoptr(GRand) random = g_rand_new_with_seed(3);

	for (size_t i = 0; i < G_N_ELEMENTS(family_counts); i++) {
		g_autoptr(Pool) pool = make_pool(sizes, family_counts[i]);
		g_autofree guint *load = g_new0(guint, pool->count);

		for (int rater = 1; rater <= 90; rater++) {
			g_assert_cmpuint(claim_list(pool, sizes, load, 50, random), ==, 1);
			g_assert_cmpuint(spread(load, pool->count), <=, rater % 18 == 0 ? 0 : 1);
		}
	}
}

static void
test_a_huge_family_is_not_starved(void)
{
	const guint sizes[ORIGINS] = { 300 };
	g_autoptr(GRand) random = g_rand_new_with_seed(4);
	g_autoptr(Pool) pool = make_pool(sizes, 300);
	g_autofree guint *load = g_new0(guint, pool->count);

	for (guint i = 0; i < 100; i++)
		pool->items[i].family = 0;
	for (int rater = 0; rater < 50; rater++)
		claim_list(pool, sizes, load, 30, random);
	g_assert_cmpuint(spread(load, pool->count), <=, 1);
}

static void
test_scenarios_and_labels_link_families(void)
{
	const PoolLabels labels[] = {
		{ 0, "Save", "", "" },  { 0, "Search", "x", "" }, { 0, "Log in", "", "" },
		{ 0, "save", "X", "" }, { 0, "x", "", "" },
	};
	g_autoptr(Pool) pool = pool_new(labels, G_N_ELEMENTS(labels));

	g_assert_cmpuint(pool->items[0].family, ==, pool->items[1].family);
	g_assert_cmpuint(pool->items[0].family, ==, pool->items[3].family);
	g_assert_cmpuint(pool->items[2].family, ==, 2);
	g_assert_cmpuint(pool->items[4].family, ==, 4);
}

static void
test_order_spaces_relatives_and_favours_no_position(void)
{
	enum {
		LENGTH = 20,
		RUNS = 4000
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(5);
	g_autoptr(Pool) pool = make_pool((guint[ORIGINS]){ LENGTH }, LENGTH);
	guint seen[LENGTH][LENGTH] = { 0 };

	for (guint i = 0; i < 6; i++)
		pool->items[i].family = i < 4 ? 0 : 4;
	for (int run = 0; run < RUNS; run++) {
		g_autoptr(GArray) list = list_balanced(pool, (guint[LENGTH]){ 0 }, LENGTH, random);

		list_shuffle(pool, list, random);
		for (guint i = 0; i < LENGTH; i++) {
			guint family = pool->items[item_at(list, i)].family;

			seen[item_at(list, i)][i]++;
			for (guint j = i + 1; j < MIN(LENGTH, i + (family == 0 ? 2 : 5)); j++)
				g_assert_cmpuint(pool->items[item_at(list, j)].family, !=, family);
		}
	}

	double expected = (double)RUNS / LENGTH;
	for (guint item = 0; item < LENGTH; item++) {
		for (guint position = 0; position < LENGTH; position++)
			g_assert_cmpfloat(fabs(seen[item][position] - expected), <, 4.5 * sqrt(expected));
	}
}

static void
test_formed_blocks_are_even(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(6);

	for (int run = 0; run < 100; run++) {
		guint count = g_rand_int_range(random, 1, 300);
		guint size = g_rand_int_range(random, 1, 60);
		guint blocks = (count + size - 1) / size;
		guint sizes[ORIGINS];

		split_at_random(count, sizes, random);

		g_autoptr(Pool) pool = make_pool(sizes, 1 + run);
		g_autofree guint *held = g_new0(guint, (ORIGINS + 1) * blocks); /* by origin, then in all */
		pool_split_into_blocks(pool, size, random);
		for (guint i = 0; i < count; i++) {
			held[pool->items[i].origin * blocks + pool->items[i].block]++;
			held[ORIGINS * blocks + pool->items[i].block]++;
		}
		for (guint row = 0; row <= ORIGINS; row++)
			g_assert_cmpuint(spread(held + row * blocks, blocks), <=, 1);
	}
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/draw/each-round-covers-each-item-once", test_each_round_covers_each_item_once);
	g_test_add_func("/draw/any-set-gives-whole-lists", test_any_set_gives_whole_lists);
	g_test_add_func("/draw/scenarios-and-labels-link-families", test_scenarios_and_labels_link_families);
	g_test_add_func("/draw/order-spaces-relatives-and-favours-no-position",
	                test_order_spaces_relatives_and_favours_no_position);
	g_test_add_func("/draw/dealt-blocks-are-even", test_formed_blocks_are_even);
	g_test_add_func("/draw/a-huge-family-is-not-starved", test_a_huge_family_is_not_starved);
	g_test_add_func("/draw/families-stay-apart-and-loads-even", test_families_stay_apart_and_loads_even);
	return g_test_run();
}
