/* A dendrogram with its root on the left, that stays readable however many leaves it has. */
#pragma once

#include "analysis/report/charts/chart.h"
#include "lab/severity/cluster/linkage.h"

#define DENDROGRAM_MOST_NAMED 80 /* with more leaves, only the clusters have labels */

/*
 * `clusters` holds nodes (guint) in the dendrogram's order, and `labels` a text for each. A subtree too thin
 * to be drawn line by line becomes a wedge. Nothing recurses, so a tree of any depth will do.
 */
GString *dendrogram_draw(const ChartText *text, const Linkage *linkage, char *const *ids,
                         const GArray *clusters, char *const *labels);
