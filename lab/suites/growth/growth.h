/* Fits, scores and ranks the models on one series of failures. docs/lab/growth.md describes the JSON. */
#pragma once

#include "base/json.h"
#include "lab/suites/growth/models.h"

typedef struct {
	Failures failures, training;
	double span; /* that the reliability is for */
	Fit on_training[SHAPES], on_all[SHAPES];
} Growth;

/* It borrows the observations. */
Growth growth_fit(const Failures *failures, double holdout, double span);

cJSON *growth_summary(const Growth *growth);
