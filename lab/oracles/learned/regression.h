/* Least squares with an intercept, and the analysis of variance of its terms. */
#pragma once

#include "lab/oracles/learned/features.h"

typedef struct {
	double features[FEATURES];
	bool is_fault;
} Example;

typedef struct {
	double intercept;
	double weights[FEATURES];
	double f[FEATURES]; /* for leaving that feature out, on 1 and `residual_df` degrees of freedom; or NaN */
	double residual_df;
	double r_squared;
} Regression;

/*
 * Fits is_fault, as 0 or 1, for an array of one Example or more. A feature that is constant, or a linear mix
 * of earlier ones, gets a weight of 0 and no F. No F is defined if the fit is perfect. Time O(n).
 */
Regression regression_fit(const GArray *examples);
