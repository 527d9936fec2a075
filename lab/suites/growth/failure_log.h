/* Reads failure times, intervals or counts per period from a table. */
#pragma once

#include "lab/suites/growth/failures.h"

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
