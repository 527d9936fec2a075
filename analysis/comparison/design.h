/* Which test of two origins the design allows. It goes by who rated what, and never by the ratings. */
#pragma once

#include "analysis/dataset.h"

typedef struct {
	bool different_applications;
	bool unequal_ratings; /* per item, so that one origin's means spread more */
	bool separate_raters; /* most ratings come from raters who saw one of the two */
	double ratings_per_a, ratings_per_b;
} PairDesign;

typedef enum {
	TEST_KS,
	TEST_POOLED_MEAN,
	TEST_ADJUSTED_MEAN,
} PairTest;

PairDesign pair_design(const Dataset *data, const Group *a, const Group *b);

/* KS, unless the design would make it find differences that are not there. */
PairTest pair_test(PairDesign design);
