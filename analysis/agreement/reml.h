/* The variances by restricted maximum likelihood. */
#pragma once

#include "analysis/agreement/solver.h"
#include "analysis/agreement/variances.h"

/*
 * Searches from `start`, whose residual must be positive, and leaves the solver at the optimum.
 * `precision` is the relative error that a variance may have, unless the method is iterative.
 * All are NAN if it finds no single optimum.
 */
Variances reml_fit(Solver *solver, const Layout *layout, Variances start, double precision);
