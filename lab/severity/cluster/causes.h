/* Refines and judges a clustering of failures whose causes are known (Minch 2005, chapters 4 and 5). */
#pragma once

#include "base/json.h"
#include "lab/severity/cluster/linkage.h"

#define DEFAULT_SPLITS 2 /* of each cluster, as in her study */

typedef struct Causes Causes;

/* `names` has one for each leaf. Borrows both arguments. */
Causes *causes_new(const Linkage *linkage, char *const *names);
void causes_free(Causes *causes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Causes, causes_free)

typedef struct {
	const char
	    *cause; /* of the largest subtree that has one cause only; of equals, the commoner in the cluster */
	guint subtree;    /* that subtree's size */
	guint failures;   /* with that cause, in the cluster */
	guint everywhere; /* the same, in any cluster */
} MainCause;

MainCause causes_main(const Causes *causes, guint node);

/*
 * Splits each of the clusters (guint, nodes) that mixes causes at its top, at most `most_splits` times, the
 * widest part first. Then merges siblings that have one and the same cause. Returns the new clusters.
 */
GArray *causes_refine(const Causes *causes, const GArray *clusters, guint most_splits, guint *splits,
                      guint *merges);

/* The seven measures. Singletons count in the last two only. */
cJSON *causes_measure(const Causes *causes, const GArray *clusters);
