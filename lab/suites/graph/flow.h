/* Minimum-cost flow through arcs of unlimited capacity. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	guint from, to;
	gint64 cost; /* not negative */
	gint64 flow;
} FlowArc;

/*
 * Adds the cheapest flow after which each node has as much going out as coming in. The graph must be strongly
 * connected. Each round finds the shortest paths by Dijkstra's method and saturates them by Dinic's. Gives up
 * as soon as it has added more than `most_cost`.
 */
bool flow_balance(FlowArc *arcs, guint arc_count, guint node_count, gint64 most_cost);
