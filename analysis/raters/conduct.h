/* How a rater went about the task, apart from the ratings that they gave. */
#pragma once

#include <glib.h>

typedef struct {
	const char *rater;
	guint ratings, skips;
	guint checks_shown, checks_failed; /* attention checks */
	double seconds;                    /* for a typical answer; NAN if unknown */
} Conduct;

/* Gathers one rater's conduct. All zero is an empty log. */
typedef struct {
	Conduct counts;
	GArray *seconds;    /* double: those that the browser measured */
	guint untimed;      /* the other answers, as far as their time of day is known */
	gint64 first, last; /* of those */
} ConductLog;

void conduct_log_clear(void *log);

void conduct_log_time(ConductLog *log, double milliseconds);

/* For an answer that the browser did not time: when it arrived, in Unix time. */
void conduct_log_arrival(ConductLog *log, gint64 second);

/* The seconds are the median or, where most answers were not timed, the mean gap between those. */
Conduct conduct_of(const ConductLog *log, const char *rater);
