/* A sparse L D L' that is near the equations' matrix, so that conjugate gradients need few iterations. */
#pragma once

#include "analysis/agreement/equations.h"

typedef struct Preconditioner Preconditioner;

/* The diagonal alone, which serves where any two levels are linked by short paths. */
Preconditioner *preconditioner_new_diagonal(const Equations *equations);

/* Serves for any design, chains too, but costs as much as some hundred iterations. */
Preconditioner *preconditioner_new_eliminated(const Equations *equations);

void preconditioner_free(Preconditioner *preconditioner);

void preconditioner_solve(const Preconditioner *preconditioner, const Pair *right, Pair *solution);
