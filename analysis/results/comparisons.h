/* Are seeded faults like real ones? The origins in pairs. */
#pragma once

#include "analysis/comparison/comparison.h"
#include "analysis/comparison/ranks.h"
#include "base/arena.h"

typedef struct {
	Comparison test;
	bool is_main;

	/* These describe the items, and carry no verdict: they ignore applications, and the first ignores more.
	 */
	KsTest ks_of_means;
	double ks_of_means_p_holm;
	Estimate pooled_mean, pooled_severe;
} Pair;

/* The main pair first, then those with the reference, then the rest. */
typedef struct {
	Pair *at;
	guint count;
} Pairs;

#define ALL_APPLICATIONS G_MAXUINT

/* The pairs that the application has, each judged by itself. */
Pairs pairs_within(Arena *arena, const Dataset *data, guint application);

/* Holm's correction, over all these lists together. */
void pairs_correct(const Dataset *data, const Pairs *lists, guint count);

/* `a` and `b` are the dataset's own groups. */
Pair pair_of(const Dataset *data, const Group *a, const Group *b, guint application);

/* Two groups' shares at each level, in the same mix of applications. */
typedef struct {
	double a[MOST_LEVELS], b[MOST_LEVELS];
} LevelShares;

LevelShares level_shares_of(const Dataset *data, const Group *a, const Group *b);

/* NULL if there is none. */
const Pair *pairs_main(Pairs pairs);
