/*
 * A sample arranged for fitting item + rater. One of the two factors, the "outer" one, is eliminated in
 * closed form. What is left for the "inner" one is a dense block for each connected component.
 */
#pragma once

#include "analysis/agreement/sample.h"

/* About a second for each of the fifteen or so factorings of a fit. */
#define LAYOUT_MAX_COST 1.2e9

/* The rows that share both levels: one, in a table of ratings. */
typedef struct {
	guint inner;
	float weight; /* their number */
	double value; /* their mean, less the grand mean */
} Cell;

typedef struct {
	guint outer_count, inner_count, component_count;
	bool items_are_outer;
	Cell *cells;         /* by outer level, then by inner */
	guint *cell_starts;  /* by outer level, and then the end */
	guint *inner_places; /* the sample's number -> the inner level */
	guint *block_starts; /* each component's first inner level, and then the end */
	guint *blocks;       /* by outer level: its component */
	double mean, within_cells_ss;
} Layout;

/* The sample needs a row. A pair of item and rater may be repeated. */
Layout *layout_new(const Sample *sample);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* The work of one factoring, roughly in nanoseconds. No subset of the items costs more. Time O(rows). */
double layout_cost(const Sample *sample);
