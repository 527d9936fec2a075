/* Intraclass correlations and their intervals. What is undefined is NAN, and `reason` says why. */
#pragma once

#include "analysis/agreement/model.h"

typedef struct {
	double value, lower, upper;
	const char *reason;
} Interval;

/* ICC(A,1), with the outer limits of the two intervals below. */
Interval icc_single(const Sample *sample, const Model *model);

/* McGraw and Wong's (1996) interval, with the design's real degrees of freedom. */
Interval icc_by_f(const Sample *sample, const Model *model, double icc);

/* A jackknife over items and over raters, which assumes neither normal nor equally noisy ratings. Time
 * O(rows). */
Interval icc_by_jackknife(const Sample *sample, double icc);

/* The reliability of a mean of k ratings (Spearman-Brown). */
Interval icc_of_mean(Interval single, double k);

/* The standard deviation of the items' true severities, with Williams's (1962) interval. */
Interval item_spread(const Sample *sample, const Model *model);

typedef struct {
	Interval single;
	AnovaTerm test;
	double error_df;
} ClassicalIcc;

#define CLASSICAL_FORMS 3

/* ICC1, ICC2 and ICC3 (Shrout and Fleiss 1979), for a complete table of at least two items and two raters. */
void icc_classical(const Sample *sample, const Anova *anova, ClassicalIcc forms[CLASSICAL_FORMS]);
