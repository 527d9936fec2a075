/*
 * Proportional-odds regression (McCullagh 1980): the odds of a rating above level k are
 * exp(score - threshold k), where an item's score is the sum of its weighted terms.
 */
#pragma once

#include "base/scale.h"

#include <glib.h>

typedef struct {
	guint items, terms, levels;
	const double *values;                /* by item, then by term */
	const double (*counts)[MOST_LEVELS]; /* of each item's ratings; all 0 leaves it out */
} OrdinalData;

/*
 * Returns the thresholds, one fewer than the levels, and then the weights. A light ridge keeps weights finite
 * and lets terms overlap, and a tenth of a rating at each level does the same for levels that nobody chose.
 * `errors`, unless NULL, gets standard errors that allow for an item's ratings being alike.
 */
double *ordinal_fit(const OrdinalData *data, double *errors);

double ordinal_score(const double *weights, const double *values, guint terms);

/* The chance of each level. */
void ordinal_chances(const double *thresholds, guint levels, double score, double *chances);
