#include "lab/suites/prioritize/ordering.h"

#include "base/shuffle.h"

#define MOST_PASSES 20 /* a twenty-first test of the same target adds little, and each pass takes time */
#define TIE 1e-9       /* sums that differ by rounding alone are equal */

Order *
order_new(guint total, GRand *random)
{
	Order *order = g_new(Order, 1);

	*order = (Order){ 0, g_new0(guint, total), g_new0(bool, total), total, shuffled_indexes(total, random) };
	return order;
}

void
order_free(Order *order)
{
	g_free(order->tests);
	g_free(order->is_placed);
	g_free(order->preference);
	g_free(order);
}

void
order_add(Order *order, guint test)
{
	if (!order->is_placed[test])
		order->tests[order->count++] = test;
	order->is_placed[test] = true;
}

void
order_add_rest(Order *order)
{
	for (guint i = 0; i < order->total; i++)
		order_add(order, order->preference[i]);
}

static void
mark_reached(const Goal *goal, guint test, bool *is_reached)
{
	const IndexList *targets = &goal->reaches->by_test[test];

	for (guint i = 0; i < targets->count; i++)
		is_reached[targets->items[i]] = true;
}

static double
worth_of(const Goal *goal, guint test, const bool *is_reached)
{
	const IndexList *targets = &goal->reaches->by_test[test];
	double weight = 0;

	for (guint i = 0; i < targets->count; i++)
		weight += is_reached[targets->items[i]] ? 0 : goal->weights[targets->items[i]];
	return weight / goal->costs[test];
}

/* A test's worth only falls, so its last known worth is an upper bound, and most need not be recomputed. */
static bool
find_best(const Order *order, const Goal *goal, const bool *is_reached, double *bounds, guint *best)
{
	double most = 0;

	for (const guint *test = order->preference; test < order->preference + order->total; test++) {
		if (order->is_placed[*test] || bounds[*test] <= most * (1 + TIE))
			continue;
		bounds[*test] = worth_of(goal, *test, is_reached);
		if (bounds[*test] > most * (1 + TIE)) {
			most = bounds[*test];
			*best = *test;
		}
	}
	return most > 0;
}

void
order_add_greedily(Order *order, const Goal *goal, guint since, const bool *allowed)
{
	g_autofree bool *is_reached = g_new0(bool, goal->reaches->targets + 1);
	g_autofree double *bounds = g_new(double, order->total);
	guint best = 0;

	for (guint i = since; i < order->count; i++)
		mark_reached(goal, order->tests[i], is_reached);
	for (guint test = 0; test < order->total; test++)
		bounds[test] = allowed == NULL || allowed[test] ? G_MAXDOUBLE : 0;
	while (find_best(order, goal, is_reached, bounds, &best)) {
		order_add(order, best);
		mark_reached(goal, best, is_reached);
	}
}

void
order_add_in_passes(Order *order, const Goal *goal)
{
	order_add_greedily(order, goal, 0, NULL);
	for (guint pass = 1; pass < MOST_PASSES; pass++)
		order_add_greedily(order, goal, order->count, NULL);
}

/* Drops the candidates that reach fewer of these targets than another does. */
static void
narrow(GArray *candidates, const Goal *goal, const GArray *targets, const bool *is_reached)
{
	g_autofree double *counts = g_new0(double, goal->reaches->tests);
	double most = 0;
	guint kept = 0;
	guint *tests = (guint *)candidates->data;

	for (guint i = 0; i < targets->len; i++) {
		guint target = g_array_index(targets, guint, i);
		const IndexList *reaching = &goal->reaches->by_target[target];

		for (guint j = 0; !is_reached[target] && j < reaching->count; j++)
			counts[reaching->items[j]] += goal->weights[target];
	}
	for (guint i = 0; i < candidates->len; i++)
		most = MAX(most, counts[tests[i]]);
	for (guint i = 0; i < candidates->len; i++) {
		if (counts[tests[i]] == most)
			tests[kept++] = tests[i];
	}
	g_array_set_size(candidates, kept);
}

/* The targets (a GArray of guint) that have the same number of tests, from the rarest up. */
static GPtrArray *
group_by_rarity(const Goal *goal)
{
	GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	g_autofree GArray **by_count = g_new0(GArray *, goal->reaches->tests + 1);

	for (guint target = 0; target < goal->reaches->targets; target++) {
		GArray **group = &by_count[goal->reaches->by_target[target].count];

		if (goal->weights[target] == 0)
			continue;
		if (*group == NULL)
			*group = g_array_new(false, false, sizeof(guint));
		g_array_append_val(*group, target);
	}
	for (guint count = 0; count <= goal->reaches->tests; count++) {
		if (by_count[count] != NULL)
			g_ptr_array_add(groups, by_count[count]);
	}
	return groups;
}

/* Takes the test that reaches most of the rarest targets left. The next rarest break a tie, and so on. */
void
order_add_hgs(Order *order, const Goal *goal)
{
	g_autoptr(GPtrArray) groups = group_by_rarity(goal);
	g_autofree bool *is_reached = g_new0(bool, goal->reaches->targets + 1);

	for (guint rarest = 0; rarest < groups->len; rarest++) {
		const GArray *targets = groups->pdata[rarest];

		for (guint i = 0; i < targets->len; i++) {
			while (!is_reached[g_array_index(targets, guint, i)]) {
				g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(guint));

				g_array_append_vals(candidates, order->preference, order->total);
				for (guint group = rarest; group < groups->len && candidates->len > 1; group++)
					narrow(candidates, goal, groups->pdata[group], is_reached);
				order_add(order, g_array_index(candidates, guint, 0));
				mark_reached(goal, g_array_index(candidates, guint, 0), is_reached);
			}
		}
	}
}
