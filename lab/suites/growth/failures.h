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

/* A table's failures, and among them the severe ones if it tells them apart. */
typedef struct {
	Failures all, severe;
	bool has_severities, simulated;
	bool is_regrouped;   /* the table gave times, which are counted per unit */
	bool is_end_assumed; /* to be the last failure */
	double unrated;      /* failures that have no severity */
	double after_end;    /* failures that are left out */
} FailureLog;

typedef struct {
	const char *path;
	const char *severities_path; /* may be NULL */
	double severe_from;
	double end; /* NaN for the table's own, or else the last failure or period */
} FailureSource;

FailureLog *failure_log_read(const FailureSource *source, GError **error);
void failure_log_free(FailureLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FailureLog, failure_log_free)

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
