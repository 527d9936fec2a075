/*
 * How well one rating from each of two groups of raters agrees, beside how well two people of one group do.
 * Both are Lin's (1989) concordance of single ratings, which estimates what ICC(A,1) does. So a group gains
 * nothing by its size, and one that always gives the same rating has 0. Each item counts once.
 */
#pragma once

#include "analysis/agreement/sample.h"
#include "analysis/comparison/estimate.h"

#define CONCORDANCE_LEAST_ITEMS 10
#define CONCORDANCE_LEAST_PEOPLE 3

typedef struct {
	const Sample *sample;
	bool is_program;
} RaterSide;

typedef struct {
	Interval between, within;
	Estimate gap;      /* between minus within */
	bool is_within[2]; /* whose: those that are people, and have enough items with two ratings */
} Concordance;

/* The samples have the same items. The errors come from jackknives over families and raters. Time O(rows). */
Concordance concordance_of(RaterSide a, RaterSide b);
