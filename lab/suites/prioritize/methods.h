/* The methods of ordering and reducing a suite that the lab compares. */
#pragma once

#include "lab/suites/prioritize/ordering.h"
#include "lab/suites/prioritize/rated_suite.h"

typedef enum {
	METHOD_SEVERITY,
	METHOD_CODE, /* needs coverage */
	METHOD_COVERAGE,
	METHOD_HGS,
	METHOD_RANDOM,
	METHODS,
} Method;

extern const char *const METHOD_NAMES[METHODS];
extern const char *const METHOD_LABELS[METHODS];

/* What a method may know of the faults. */
typedef struct {
	const RatedSuite *suite;
	const double *severities; /* by fault; 0 if it is held out */
	const double *known;      /* by fault; 1, or 0 if it is held out */
	const double *code;       /* by block: the severity carried over; NULL without coverage */
} Knowledge;

/* Fills an empty order with every test. */
void method_order(Method method, const Knowledge *knowledge, Order *order);

/*
 * Fills an empty order with a reduced suite. The two methods that weigh severity keep a share of it, and
 * search for the cheapest way within the time; they return whether they proved that. Not for METHOD_RANDOM.
 */
bool method_reduce(Method method, const Knowledge *knowledge, double share, int milliseconds, Order *order);
