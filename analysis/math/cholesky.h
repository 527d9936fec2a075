/* Symmetric positive definite systems, through LAPACK. Matrices are square and stored by column. */
#pragma once

#include <stdbool.h>

/* Replaces the lower triangle by its Cholesky factor. False if the matrix is not definite. */
bool cholesky_factor(double *matrix, int size);

/* Replaces that factor by the lower triangle of the matrix's inverse. */
void cholesky_invert(double *factor, int size);

/* Factors the matrix, and replaces `right`, whose `columns` columns start `stride` apart, by the solutions.
 */
bool cholesky_solve(double *matrix, int size, double *right, int columns, int stride);
