/* The variances of rating = mean + item + rater + error, by restricted maximum likelihood. */
#pragma once

#include "analysis/agreement/solver.h"

typedef struct {
	double item, rater, residual;
} Variances;

/*
 * Searches from `start`, whose residual must be positive, and leaves the solver at the optimum.
 * `precision` is the relative error that a variance may have. All are NAN if it finds no single optimum.
 */
Variances reml_fit(Solver *solver, const Layout *layout, Variances start, double precision);
