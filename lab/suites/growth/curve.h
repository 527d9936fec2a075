/*
 * The mean value functions behind the 13 models. Each is a scale times a shape, so the scale's best value is
 * known in closed form, and the search is over one or two numbers.
 */
#pragma once

#include "lab/suites/growth/failures.h"

typedef enum {
	SHAPE_EXPONENTIAL,
	SHAPE_BINOMIAL, /* the same curve, from a fixed number of faults */
	SHAPE_LOGARITHMIC,
	SHAPE_POWER,
	SHAPE_ROOT,
	SHAPE_DELAYED,
	SHAPE_LOG_POWER,
	/* These have two numbers, and come after the shapes that they contain. */
	SHAPE_PARETO,
	SHAPE_WEIBULL,
	SHAPE_INFLECTION,
	SHAPES
} Shape;

typedef struct {
	Shape shape;
	double scale; /* for a finite shape, all the failures that there will ever be */
	double rate;  /* per unit of time */
	double form;  /* without a unit */
} GrowthCurve;

/* How many numbers the search is over. */
guint shape_dimension(Shape shape);
bool shape_is_finite(Shape shape);

/*
 * The curve at a point of the search, with its best scale. Every point is allowed, and the unit of time makes
 * no difference. Returns the mean log-likelihood of a failure, up to a constant; -INFINITY if there is none.
 */
double curve_at(Shape shape, const double *point, const Failures *failures, GrowthCurve *curve);

/* From curve_at's value to the whole log-likelihood. */
double curve_log_likelihood(double value, const Failures *failures);

/* The failures expected up to that time. */
double curve_mean(const GrowthCurve *curve, double time);

/* NaN if the shape is not finite. */
double curve_remaining(const GrowthCurve *curve, const Failures *failures);

/* The chance that nothing fails in the span that follows the testing. */
double curve_reliability(const GrowthCurve *curve, const Failures *failures, double span);

/* The failures expected in that span. */
double curve_expected(const GrowthCurve *curve, const Failures *failures, double span);
