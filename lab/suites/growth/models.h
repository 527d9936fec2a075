/* The 13 models of Table I in Belli, Beyazit and Güler (2011), as names for the shapes and their numbers. */
#pragma once

#include "lab/suites/growth/fit.h"

#define MODELS 13
#define MOST_PARAMETERS 3

typedef struct {
	const char *key, *name;
	Shape shape;
	const char *parameters[MOST_PARAMETERS + 1];
	void (*express)(GrowthCurve curve, double *values);
} GrowthModel;

extern const GrowthModel GROWTH_MODELS[MODELS];

/* The model that usually stands for the shape. */
const GrowthModel *growth_model_of(Shape shape);

/* The shape's fit, as far as the model's parameters can express it. */
Fit growth_model_fit(const GrowthModel *model, const Fit fits[SHAPES]);
