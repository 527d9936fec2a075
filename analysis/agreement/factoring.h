/* The equations' matrix as a dense Cholesky factor for each block: exact, but cubic in the block's size. */
#pragma once

#include "analysis/agreement/equations.h"

typedef struct Factoring Factoring;

/* The equations must outlive it. Memory: the sum of the blocks' squared sizes. */
Factoring *factoring_new(const Equations *equations);
void factoring_free(Factoring *factoring);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Factoring, factoring_free)

/* Factors the equations as they now are. Returns log det M, or NAN if rounding leaves M indefinite. */
double factoring_update(Factoring *factoring);

/* Replaces the right-hand sides by the solutions. */
void factoring_solve(const Factoring *factoring, Pair *values);

/* It uses up the factor, so an update must come before anything else. */
Pair factoring_log_det_slopes(Factoring *factoring);
