#include "lab/oracles/learned/regression.h"
#include "analysis/math/numbers.h"

#define LABEL FEATURES /* its row and column */
#define SIZE (FEATURES + 1)
#define LEAST_OWN_SHARE 1e-9 /* of a feature's variance that earlier ones must leave unexplained */

/* Measured from the first example, so that a constant is exactly 0. */
static double
value_of(const GArray *examples, guint row, int column)
{
	const Example *first = &g_array_index(examples, Example, 0), *example = first + row;

	return column == LABEL ? example->is_fault - first->is_fault
	                       : example->features[column] - first->features[column];
}

static void
sum_products(const GArray *examples, double means[SIZE], double products[SIZE][SIZE])
{
	for (guint row = 0; row < examples->len; row++)
		for (int i = 0; i < SIZE; i++)
			means[i] += value_of(examples, row, i) / examples->len;
	for (guint row = 0; row < examples->len; row++) {
		double centred[SIZE];

		for (int i = 0; i < SIZE; i++)
			centred[i] = value_of(examples, row, i) - means[i];
		for (int i = 0; i < SIZE; i++)
			for (int j = 0; j < SIZE; j++)
				products[i][j] += centred[i] * centred[j];
	}
}

/* Brings feature k into the fit (Goodnight 1979). The label's column then holds the weights, the diagonal the
 * inverse's, and the corner the residual sum of squares. */
static void
sweep(double matrix[SIZE][SIZE], int k)
{
	double pivot = matrix[k][k];

	for (int j = 0; j < SIZE; j++)
		matrix[k][j] /= pivot;
	for (int i = 0; i < SIZE; i++) {
		double factor = matrix[i][k];

		if (i == k)
			continue;
		for (int j = 0; j < SIZE; j++)
			matrix[i][j] -= factor * matrix[k][j];
		matrix[i][k] = -factor / pivot;
	}
	matrix[k][k] = 1 / pivot;
}

Regression
regression_fit(const GArray *examples)
{
	const Example *first = &g_array_index(examples, Example, 0);
	double means[SIZE] = { 0 }, matrix[SIZE][SIZE] = { 0 }, totals[SIZE];
	bool is_used[FEATURES];
	Regression fit = { .residual_df = examples->len - 1 };

	sum_products(examples, means, matrix);
	for (int i = 0; i < SIZE; i++)
		totals[i] = matrix[i][i];
	for (int i = 0; i < FEATURES; i++) {
		is_used[i] = matrix[i][i] > LEAST_OWN_SHARE * totals[i];
		fit.residual_df -= is_used[i];
		if (is_used[i])
			sweep(matrix, i);
	}

	double residual = snap(matrix[LABEL][LABEL], totals[LABEL]);
	fit.r_squared = 1 - ratio(residual, totals[LABEL]);
	fit.intercept = first->is_fault + means[LABEL];
	for (int i = 0; i < FEATURES; i++) {
		fit.weights[i] = is_used[i] ? matrix[i][LABEL] : 0;
		fit.f[i] =
		    is_used[i] ? ratio(square(fit.weights[i]) / matrix[i][i], ratio(residual, fit.residual_df)) : NAN;
		fit.intercept -= fit.weights[i] * (first->features[i] + means[i]);
	}
	return fit;
}
