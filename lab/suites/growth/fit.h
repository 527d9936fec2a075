/* Maximum likelihood for every shape, with no starting values from the user. */
#pragma once

#include "lab/suites/growth/curve.h"

typedef enum {
	FIT_TOO_FEW,       /* fewer different times or periods than parameters */
	FIT_NOT_CONVERGED, /* the likelihood has no peak: it rises as a parameter grows without bound */
	FIT_AT_LIMIT,      /* it is highest where the shape turns into a simpler one, which the curve then has */
	FIT_CONVERGED,
} FitStatus;

typedef struct {
	FitStatus status;
	GrowthCurve curve;
	double log_likelihood; /* the highest that was reached, or NaN */
} Fit;

/* A shape never fits worse than one that it contains. Time O(observations). */
void fit_all_shapes(const Failures *failures, Fit fits[SHAPES]);
