/* Simulated raters who follow a truth that the user makes up, to try the model where its answer is known. */
#pragma once

#include "lab/result/result.h"
#include "lab/severity/model/item_values.h"

#define REHEARSAL_MOST_RATINGS 1000000

typedef struct {
	char *const *truth; /* each is COLUMN=WEIGHT, for a column of numbers */
	guint raters, seed;
} Rehearsal;

/* `csv` gets a table of ratings, marked as simulated. */
Result *rehearsal_rate(const ItemValues *values, const Rehearsal *rehearsal, GBytes **csv, GError **error);
