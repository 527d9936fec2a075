/*
 * Branch and bound. The cheapest flow through every node is a lower bound, but may have subtours: circuits
 * that the tour from node 0 never meets. Any valid tour takes one of the arcs into each subtour.
 */
#include "lab/suites/graph/travelling_salesman.h"

#include "base/disjoint_sets.h"

#define MOST_ARCS 50000 /* beyond which the dives alone take many seconds */
#define MOST_DIVES 12
#define MOST_WORK 200000 /* arcs, summed over the flows of the branches */

typedef struct {
	FlowArc *best;
	guint arc_count, node_count;
	gint64 best_cost, most_cost;
	bool *is_required; /* by arc */
	gint64 work_left;
} Search;

static gint64
cost_of(const FlowArc *arcs, guint count)
{
	gint64 cost = 0;

	for (guint i = 0; i < count; i++)
		cost += arcs[i].flow * arcs[i].cost;
	return cost;
}

/*
 * Splits each node into an entry and an exit, with a required arc between. NULL if it cannot beat the best.
 */
static FlowArc *
flow_through_nodes(const Search *search)
{
	guint nodes = search->node_count, count = search->arc_count;
	g_autofree FlowArc *arcs = g_new(FlowArc, count + nodes);

	for (guint i = 0; i < count; i++) {
		FlowArc arc = search->best[i];

		arcs[i] = (FlowArc){ nodes + arc.from, arc.to, arc.cost, search->is_required[i] };
	}
	for (guint i = 0; i < nodes; i++)
		arcs[count + i] = (FlowArc){ i, nodes + i, 0, 1 };
	if (!flow_balance(arcs, count + nodes, 2 * nodes, search->most_cost) ||
	    cost_of(arcs, count) >= search->best_cost)
		return NULL;
	return g_steal_pointer(&arcs);
}

/* For each node, the lowest node of its subtour, or 0. NULL if this branch can improve no further. */
static guint *
find_subtours(Search *search)
{
	g_autofree FlowArc *flows = flow_through_nodes(search);

	if (flows == NULL)
		return NULL;

	g_autofree guint *subtours = g_new0(guint, search->node_count);
	bool has_subtour = false;
	for (guint i = 0; i < search->node_count; i++)
		subtours[i] = i;
	for (guint i = 0; i < search->arc_count; i++) {
		guint a = disjoint_sets_root(subtours, search->best[i].from),
		      b = disjoint_sets_root(subtours, search->best[i].to);

		if (flows[i].flow > 0)
			subtours[MAX(a, b)] = MIN(a, b);
	}
	for (guint i = 0; i < search->node_count; i++) {
		subtours[i] = disjoint_sets_root(subtours, i);
		has_subtour |= subtours[i] != 0;
	}
	if (has_subtour)
		return g_steal_pointer(&subtours);
	for (guint i = 0; i < search->arc_count; i++)
		search->best[i].flow = flows[i].flow;
	search->best_cost = cost_of(search->best, search->arc_count);
	return NULL;
}

/* The subtour that the arc enters from outside, or 0. */
static guint
subtour_entered(const guint *subtours, FlowArc arc)
{
	return subtours[arc.from] != subtours[arc.to] ? subtours[arc.to] : 0;
}

/* A diving heuristic: finds a good tour quickly, by requiring the first arc into every subtour at once. */
static void
dive(Search *search)
{
	for (int round = 0; round < MOST_DIVES; round++) {
		g_autofree guint *subtours = find_subtours(search);
		g_autofree bool *is_entered = g_new0(bool, search->node_count);

		if (subtours == NULL)
			break;
		for (guint i = 0; i < search->arc_count; i++) {
			guint subtour = subtour_entered(subtours, search->best[i]);

			search->is_required[i] |= subtour != 0 && !is_entered[subtour];
			is_entered[subtour] = true;
		}
	}
	memset(search->is_required, 0, search->arc_count * sizeof(bool));
}

static guint
subtour_with_fewest_entries(const Search *search, const guint *subtours)
{
	g_autofree guint *entries = g_new0(guint, search->node_count);
	guint fewest = 0;

	for (guint i = 0; i < search->arc_count; i++)
		entries[subtour_entered(subtours, search->best[i])]++;
	for (guint i = 1; i < search->node_count; i++) {
		if (entries[i] > 0 && (fewest == 0 || entries[i] < entries[fewest]))
			fewest = i;
	}
	return fewest;
}

/* False if the work ran out. */
static bool
branch(Search *search)
{
	if (search->work_left <= 0)
		return false;
	search->work_left -= search->arc_count + search->node_count;

	g_autofree guint *subtours = find_subtours(search);
	if (subtours == NULL)
		return true;

	guint subtour = subtour_with_fewest_entries(search, subtours);
	for (guint i = 0; i < search->arc_count; i++) {
		if (subtour_entered(subtours, search->best[i]) != subtour)
			continue;
		search->is_required[i] = true;
		if (!branch(search))
			return false;
		search->is_required[i] = false;
	}
	return true;
}

bool
travelling_salesman_shorten(FlowArc *arcs, guint arc_count, guint node_count, gint64 most_cost)
{
	g_autofree bool *is_required = g_new0(bool, arc_count);
	Search search = {
		arcs, arc_count, node_count, cost_of(arcs, arc_count), most_cost, is_required, MOST_WORK
	};

	if (arc_count > MOST_ARCS)
		return false;
	dive(&search);
	return branch(&search);
}
