/* The cheapest round trip that passes every node, as often as it needs to. */
#pragma once

#include "lab/suites/graph/flow.h"

/*
 * The arcs' flows are a round trip from node 0 through all nodes, and become one that costs no more. Returns
 * whether it is the cheapest: the search stops after a fixed amount of work.
 */
bool travelling_salesman_shorten(FlowArc *arcs, guint arc_count, guint node_count, gint64 most_cost);
