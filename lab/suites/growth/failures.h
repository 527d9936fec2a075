/* When failures were seen: each at its own time, or counted per period. */
#pragma once

#include "base/error.h"

#define FAILURES_MOST_ROWS 100000
#define FAILURES_MOST_COUNT 1e9

typedef struct {
	double time; /* of the failures, or the end of their period */
	double count;
} Observation;

typedef struct {
	Observation *observations; /* by time, each time once */
	guint length;
	bool is_grouped;
	double total;
	double end; /* of the testing */
} Failures;

/*
 * Whether the times are whole numbers that many failures share. Then "at 3" means "during the third", and to
 * take it as exact would make a curve that starts steeply look S-shaped.
 */
bool failures_are_coarse(const Failures *failures);

/* Turns whole-numbered times into counts for each unit of time. */
void failures_regroup(Failures *failures);

/* What remains when that share of the failures, or of the periods, is held out. It borrows the observations.
 */
Failures failures_before_holdout(const Failures *failures, double share);

/*
 * Laplace's trend statistic for the failures after time `start`, or the periods that end after it. It is
 * standard normal under a constant failure rate, and negative where the rate falls. NaN if there is too
 * little to tell.
 */
double failures_trend(const Failures *failures, double start);
