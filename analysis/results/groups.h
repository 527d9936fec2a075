/* How severe is a group of items? */
#pragma once

#include "analysis/agreement/model.h"
#include "analysis/comparison/estimate.h"
#include "analysis/dataset.h"

/* Are the items equally severe? */
typedef struct {
	AnovaTerm test;
	double error_df;
	double p_holm; /* within an application; otherwise NAN */
	Interval sd;   /* of their true severities */
	Finding varies;
} ItemSpread;

typedef struct {
	Group group;
	guint ratings, raters, families;
	double ratings_per_item; /* the harmonic mean */
	Estimate mean, severe;
	Estimate noticed, once_noticed; /* the share of ratings above the lowest level, and their mean */

	const char *why_no_shares;
	double shares[MOST_LEVELS];

	bool has_tests; /* controls have none, and nor has group_summary_of() */
	ItemSpread spread;
	GapTest uniform; /* are the ratings spread evenly over the levels? */
} GroupSummary;

/* It borrows the group's list. */
GroupSummary group_summary_of(const Dataset *data, const Group *group);

/* With the tests, which take a fit. */
GroupSummary group_summary_fitted(const Dataset *data, const Group *group, FitMethod method);

/* The same, where the group's sample and model are at hand. */
GroupSummary group_summary_from(const Dataset *data, const Group *group, const Sample *sample,
                                const Model *model);

/* Holm's correction over one origin's tests in all applications. */
void group_summaries_correct(GroupSummary *const *summaries, guint count);

typedef struct {
	double mean, share;
} CumulativePoint;

/* CumulativePoint: the share of the group's items at or below each of their means. */
GArray *group_cumulative_curve(const Dataset *data, const Group *group);
