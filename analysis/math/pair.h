/* Vectors and symmetric matrices of two rows. */
#pragma once

#include <math.h>

/* The arithmetic operators work on both numbers at once, as fast as on one. */
typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

typedef struct {
	Pair diagonal;
	double mixed;
} Symmetric;

static inline double
pair_dot(Pair a, Pair b)
{
	return a[0] * b[0] + a[1] * b[1];
}

/* The larger magnitude. */
static inline double
pair_length(Pair pair)
{
	return fmax(fabs(pair[0]), fabs(pair[1]));
}

static inline Pair
symmetric_times(Symmetric matrix, Pair pair)
{
	return matrix.diagonal * pair + matrix.mixed * (Pair){ pair[1], pair[0] };
}

/* NAN unless the matrix is positive definite. */
static inline Pair
symmetric_solve(Symmetric matrix, Pair right)
{
	Pair diagonal = matrix.diagonal;
	double determinant = diagonal[0] * diagonal[1] - matrix.mixed * matrix.mixed;

	return symmetric_times((Symmetric){ { diagonal[1], diagonal[0] }, -matrix.mixed }, right) /
	       (diagonal[0] > 0 && determinant > 0 ? determinant : NAN);
}
