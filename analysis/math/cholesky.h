/* Symmetric positive definite systems, through LAPACK. Matrices are square and stored by column. */
#pragma once

#include <stdbool.h>

/*
 * Replaces the lower triangle by its Cholesky factor, and `right`, which has `columns` columns that start
 * `stride` apart, by the solutions. The upper triangle is left alone. False if the matrix is not definite.
 */
bool cholesky_solve(double *matrix, int size, double *right, int columns, int stride);
