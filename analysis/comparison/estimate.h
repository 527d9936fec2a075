/*
 * Means, shares and their differences, with errors that allow for both the items and the raters being samples
 * (two-way clustering). Each item counts once, however many ratings it has. A small group's error has a
 * floor, since a few items can be alike by luck. Time O(the groups' ratings).
 */
#pragma once

#include "analysis/dataset.h"

typedef struct {
	double value, se, df;
	double floor, ceiling; /* what the true value cannot pass */
	const char *reason;    /* why it has no value, or no interval */
} Estimate;

Estimate estimate_undefined(const char *reason);
Estimate estimate_mean(const Dataset *data, const Group *group, Score score);

/*
 * The share of ratings up to a level, for testing whether it is `supposed`. Few items that happen to give a
 * share near 0 or 1 also give too small an error, so in a small group it is at least that of the supposed
 * share.
 */
Estimate estimate_share_up_to(const Dataset *data, const Group *group, guint level, double supposed);

/* a minus b, for groups that share no item. */
Estimate estimate_difference(const Dataset *data, const Group *a, const Group *b, Score score);

/*
 * The same for comparing many small groups. A few items can be alike by luck, so the items' variance is taken
 * to be at least the one that both groups give together.
 */
Estimate estimate_among_many(const Dataset *data, const Group *a, const Group *b, Score score);

/* a minus b within the applications that they share: origin's coefficient in mean = application + origin. */
Estimate estimate_adjusted(const Dataset *data, const Group *a, const Group *b, Score score);

/* a minus b, from unrelated sources. */
Estimate estimate_subtract(Estimate a, Estimate b);

/* Two-sided, against 0. */
double estimate_p(Estimate estimate);

typedef struct {
	double lower, upper;
} Limits;

/* NAN if the error is unknown or 0. */
Limits estimate_limits(Estimate estimate, double confidence);

/* Equivalence is two one-sided tests at 5%, which is one interval at 90%. */
#define EQUIVALENCE_CONFIDENCE 0.9
