/* Simulates raters who follow weights that the user chooses, to test the model where the answer is known. */
#pragma once

#include "base/scale.h"
#include "lab/result/result.h"
#include "lab/severity/model/item_values.h"

#define MOST_SIMULATED_RATINGS 1000000

typedef struct {
	char *const *truth; /* each is COLUMN=WEIGHT, for a column of numbers */
	guint raters, seed;
	Scale scale;
} RatingSimulation;

/* `csv` gets a table of ratings, marked as simulated. */
Result *simulate_ratings(const ItemValues *values, const RatingSimulation *simulation, GBytes **csv,
                         GError **error);
