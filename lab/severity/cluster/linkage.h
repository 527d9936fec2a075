/* The tree of UPGMA clustering, numbered as SciPy does: the leaves, then the joins from the lowest up. */
#pragma once

#include "lab/severity/cluster/distances.h"

#define LINKAGE_MOST_LEAVES 15000 /* their distances take 1.8 GB */

typedef struct {
	guint left, right; /* of a join; left < right */
	double height;     /* the mean distance between the two sides */
	guint size;
	guint first;     /* its leaves stand together in Linkage.order, from here */
	guint ends[2];   /* its two most dissimilar leaves */
	double diameter; /* their distance */
} LinkageNode;

typedef struct {
	guint leaves;
	guint root; /* the last node */
	LinkageNode *nodes;
	guint *order; /* the leaves as a dendrogram lists them */
} Linkage;

/* Needs a row. Fails past the limit. Time O(rows² × features), memory O(rows²). */
Linkage *linkage_new(const Profiles *profiles, Metric metric, GError **error);
void linkage_free(Linkage *linkage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linkage, linkage_free)

/* The nodes (guint) of exactly `count` clusters, from 1 to all leaves, in the dendrogram's order. */
GArray *linkage_cut(const Linkage *linkage, guint count);

/* Puts nodes (guint) that do not overlap into the dendrogram's order. */
void linkage_sort(const Linkage *linkage, GArray *clusters);

/*
 * The Calinski-Harabasz index of the cut into k clusters, at [k] for k up to the leaves: NaN where it is
 * undefined, and infinite where every cluster holds copies of one profile. Time O(rows × features).
 */
double *linkage_calinski_harabasz(const Linkage *linkage, const Profiles *profiles);
