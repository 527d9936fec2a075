/* Fits value = item + rater, with fixed effects (least squares) or random ones. */
#pragma once

#include "analysis/agreement/layout.h"

typedef struct Solver Solver;

/* The layout must outlive it. Memory: the sum of the blocks' squared sizes. */
Solver *solver_new(const Layout *layout);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

/* Returns the residual sum of squares. */
double solver_least_squares(Solver *solver);

typedef struct {
	double deviance; /* REML's, profiled, without its constant; INFINITY if rounding breaks the fit */
	double residual; /* the residual variance that goes with it */
} MixedFit;

/* The ratios are each factor's variance over the residual one. Calls in a row with one outer ratio are
 * faster. */
MixedFit solver_mixed(Solver *solver, double outer_ratio, double inner_ratio);

/* From the last fit: each item's value for a rater whose effect is 0, or else each rater's effect. */
double *solver_effects(const Solver *solver, bool of_items);
