/* Has the study enough raters for the target ICC(A,k)? */
#pragma once

#include "analysis/comparison/estimate.h"
#include "analysis/results/agreement.h"

#define RELIABILITY_POINTS 41

typedef struct {
	double ratings_per_item, raters, more_raters; /* NAN, with `reason`, if no plan reaches the target */
	const char *reason;
} RaterPlan;

typedef struct {
	double ratings_per_item, raters;
	Interval icc;
} ReliabilityPoint;

typedef struct {
	double target;
	Finding reached;
	RaterPlan as_estimated, at_lower, at_upper; /* by what ICC(A,1) is taken to be */
	ReliabilityPoint curve[RELIABILITY_POINTS];
	guint curve_count;
} RatersNeeded;

RatersNeeded raters_needed(const Sample *sample, const Agreement *agreement, double target);
