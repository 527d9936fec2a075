/* The two forms in which results are given. */
#pragma once

#include <stdbool.h>

/* What is undefined is NAN, and `reason` says why. */
typedef struct {
	double value, lower, upper;
	const char *reason;
} Interval;

/* A verdict that the data may be unable to give. */
typedef enum {
	FINDING_UNKNOWN,
	FINDING_NO,
	FINDING_YES,
} Finding;

static inline Finding
finding_of(bool is_known, bool holds)
{
	return !is_known ? FINDING_UNKNOWN : holds ? FINDING_YES : FINDING_NO;
}
