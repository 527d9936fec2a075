/* Fits value = item + rater, with fixed effects (least squares) or random ones. */
#pragma once

#include "analysis/agreement/equations.h"

typedef enum {
	SOLVER_DIRECT,    /* factors the equations at every step */
	SOLVER_CORRECTED, /* iterates, and factors only to correct the slopes, so it is as exact */
	SOLVER_ITERATIVE, /* never factors; REML is right to a tenth of a standard error */
} SolverMethod;

/* The quickest exact method, unless that is too slow. */
SolverMethod solver_method_for(const Layout *layout);

typedef struct Solver Solver;

/* The layout must outlive it. */
Solver *solver_new(const Layout *layout, SolverMethod method);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

SolverMethod solver_method(const Solver *solver);

/* Returns the residual sum of squares. */
double solver_least_squares(Solver *solver);

typedef struct {
	double residual; /* the residual variance; NAN if rounding breaks the fit */
	double deviance; /* REML's, profiled, without its constant; NAN unless the method is direct */
} MixedFit;

/* The ratios are each factor's variance over the residual one. */
MixedFit solver_mixed(Solver *solver, Pair ratios);

/* Of the deviance, in the ratios. */
typedef struct {
	Pair slopes;         /* unless the method is direct they are rough, but change smoothly with the ratios */
	Symmetric curvature; /* the average information: never negative, and near the second derivatives */
} Derivatives;

/* At the last mixed fit, and once for each. `correction`, unless NULL, gets what rough slopes lack there. */
Derivatives solver_derivatives(Solver *solver, Pair *correction);

/* From the last fit: each item's value for a rater whose effect is 0, or else each rater's effect. */
double *solver_effects(const Solver *solver, bool of_items);
