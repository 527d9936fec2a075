/* Flinch's minimum-cost flow against GLPK's. */
#include "lab/suites/graph/flow.h"

#include <glpk.h>

typedef struct {
	double low, capacity, cost;
} PeerArc;

static double
cost_by_glpk(const FlowArc *arcs, guint arc_count, guint node_count)
{
	glp_graph *graph = glp_create_graph(0, sizeof(PeerArc));
	double cost = 0;

	glp_add_vertices(graph, node_count);
	for (const FlowArc *arc = arcs; arc < arcs + arc_count; arc++) {
		if (arc->from != arc->to)
			*(PeerArc *)glp_add_arc(graph, arc->from + 1, arc->to + 1)->data =
			    (PeerArc){ arc->flow, 1e6, arc->cost };
	}
	g_assert_cmpint(glp_mincost_okalg(graph, -1, offsetof(PeerArc, low), offsetof(PeerArc, capacity),
	                                  offsetof(PeerArc, cost), &cost, -1, -1),
	                ==, 0);
	glp_delete_graph(graph);
	return cost;
}

static void
check_random_network(GRand *random, guint node_count)
{
	guint arc_count = node_count * g_rand_int_range(random, 1, 5);
	g_autofree FlowArc *arcs = g_new(FlowArc, arc_count);
	g_autofree gint64 *surplus = g_new0(gint64, node_count);
	double cost = 0;

	for (guint i = 0; i < arc_count; i++) {
		arcs[i] = (FlowArc){ i, (i + 1) % node_count, g_rand_int_range(random, 0, 6),
			                 g_rand_int_range(random, 0, 3) };
		if (i >= node_count) { /* the ring before these joins all nodes */
			arcs[i].from = g_rand_int_range(random, 0, node_count);
			arcs[i].to = g_rand_int_range(random, 0, node_count);
		}
	}

	double expected = cost_by_glpk(arcs, arc_count, node_count);
	g_assert_true(flow_balance(arcs, arc_count, node_count, expected));
	for (const FlowArc *arc = arcs; arc < arcs + arc_count; arc++) {
		surplus[arc->from] -= arc->flow;
		surplus[arc->to] += arc->flow;
		cost += arc->from != arc->to ? arc->flow * arc->cost : 0;
	}
	for (guint i = 0; i < node_count; i++)
		g_assert_cmpint(surplus[i], ==, 0);
	g_assert_cmpfloat(cost, ==, expected);
}

static void
test_costs_agree(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(9);

	for (guint node_count = 2; node_count < 700; node_count += 1 + node_count / 20)
		check_random_network(random, node_count);
	glp_free_env();
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/flow/costs-agree-with-glpk", test_costs_agree);
	return g_test_run();
}
