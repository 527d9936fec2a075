/*
 * Branch and bound. The cheapest flow through every node is a lower bound, but may have islands: circuits
 * that the trip from node 0 never meets. Any real trip takes one of the arcs into an island.
 */
#include "lab/suites/graph/salesman.h"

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

/* Each node is split into a way in and a way out, and the arc between them is required. NULL if too dear. */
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

/* For each node, the lowest node of its island, or 0. NULL if this branch can improve no further. */
static guint *
find_islands(Search *search)
{
	g_autofree FlowArc *flows = flow_through_nodes(search);

	if (flows == NULL)
		return NULL;

	g_autofree guint *islands = g_new0(guint, search->node_count);
	bool has_island = false;
	for (guint i = 0; i < search->node_count; i++)
		islands[i] = i;
	for (guint i = 0; i < search->arc_count; i++) {
		guint a = disjoint_sets_root(islands, search->best[i].from),
		      b = disjoint_sets_root(islands, search->best[i].to);

		if (flows[i].flow > 0)
			islands[MAX(a, b)] = MIN(a, b);
	}
	for (guint i = 0; i < search->node_count; i++) {
		islands[i] = disjoint_sets_root(islands, i);
		has_island |= islands[i] != 0;
	}
	if (has_island)
		return g_steal_pointer(&islands);
	for (guint i = 0; i < search->arc_count; i++)
		search->best[i].flow = flows[i].flow;
	search->best_cost = cost_of(search->best, search->arc_count);
	return NULL;
}

/* The island that the arc leads into from outside, or 0. */
static guint
island_entered(const guint *islands, FlowArc arc)
{
	return islands[arc.from] != islands[arc.to] ? islands[arc.to] : 0;
}

/* Finds a good trip soon, by requiring the first arc into every island at once. */
static void
dive(Search *search)
{
	for (int round = 0; round < MOST_DIVES; round++) {
		g_autofree guint *islands = find_islands(search);
		g_autofree bool *is_entered = g_new0(bool, search->node_count);

		if (islands == NULL)
			break;
		for (guint i = 0; i < search->arc_count; i++) {
			guint island = island_entered(islands, search->best[i]);

			search->is_required[i] |= island != 0 && !is_entered[island];
			is_entered[island] = true;
		}
	}
	memset(search->is_required, 0, search->arc_count * sizeof(bool));
}

static guint
island_with_fewest_ways_in(const Search *search, const guint *islands)
{
	g_autofree guint *ways = g_new0(guint, search->node_count);
	guint fewest = 0;

	for (guint i = 0; i < search->arc_count; i++)
		ways[island_entered(islands, search->best[i])]++;
	for (guint i = 1; i < search->node_count; i++) {
		if (ways[i] > 0 && (fewest == 0 || ways[i] < ways[fewest]))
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

	g_autofree guint *islands = find_islands(search);
	if (islands == NULL)
		return true;

	guint island = island_with_fewest_ways_in(search, islands);
	for (guint i = 0; i < search->arc_count; i++) {
		if (island_entered(islands, search->best[i]) != island)
			continue;
		search->is_required[i] = true;
		if (!branch(search))
			return false;
		search->is_required[i] = false;
	}
	return true;
}

bool
salesman_shorten(FlowArc *arcs, guint arc_count, guint node_count, gint64 most_cost)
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
