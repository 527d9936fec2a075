/* Disjoint sets as a forest: each node names its parent, and a root names itself. */
#pragma once

#include <glib.h>

/* Also halves the path, so that later searches are short. */
static inline guint
disjoint_sets_root(guint *parents, guint node)
{
	while (parents[node] != node)
		node = parents[node] = parents[parents[node]];
	return node;
}
