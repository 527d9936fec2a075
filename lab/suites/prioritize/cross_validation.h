/* Evaluates the methods on held-out faults, by cross-validation. */
#pragma once

#include "lab/suites/prioritize/methods.h"

#define VALIDATION_FOLDS 10
#define CURVE_STEPS 200

typedef struct {
	Method method;
	bool reduces;
	double share; /* of the severity, that a reduced suite keeps */
	guint seed;
} Plan;

typedef struct {
	double apfd, lower, upper;
	double curve[CURVE_STEPS + 1]; /* the share of severity exposed, at even steps of the total cost */

	/* Of the reduced suites, if the plan has them. A random one has as many tests as the plan's method's. */
	double tests, cost;      /* means over the folds */
	double severity, severe; /* the share of severity, and the number of severe faults, that they expose */
} Score;

/*
 * The severity-weighted APFD of Elbaum, Malishevsky and Rothermel (2001) is the mean, weighted by severity,
 * of the share of all cost that is left when a fault shows, half way through its first test. This gives each
 * fault's share, for an order of every test.
 */
double *apfd_cost_left(const RatedSuite *suite, const Order *order);

/* Fills a score for each method that the suite allows. Needs two faults. */
void cross_validate_methods(const RatedSuite *suite, const Plan *plan, Score scores[METHODS]);
