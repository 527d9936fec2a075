/* How far values are from normal, in the ways that make their variance hard to estimate. */
#pragma once

#include "analysis/math/numbers.h"

/* Sums of the powers of deviations from the mean. */
typedef struct {
	double count, squares, cubes, fourths;
} Shape;

static inline void
shape_add(Shape *shape, double deviation)
{
	double squared = square(deviation);

	shape->count++;
	shape->squares += squared;
	shape->cubes += squared * deviation;
	shape->fourths += square(squared);
}

/*
 * The larger of the squared skewness and the excess kurtosis: 0 for normal or even ratings, about 1.5 with
 * 62% of them at the lowest level, and 10 with 86%. NAN if all are equal.
 */
static inline double
shape_tails(const Shape *shape)
{
	double variance = ratio(shape->squares, shape->count);

	return fmax(ratio(square(shape->cubes / shape->count), variance * square(variance)),
	            ratio(shape->fourths / shape->count, square(variance)) - 3);
}
