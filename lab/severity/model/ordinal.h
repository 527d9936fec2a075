/*
 * Proportional-odds regression (McCullagh 1980): the odds of a rating above level k are
 * exp(score - threshold k), where an item's score is the sum of its weighted terms.
 */
#pragma once

#include "base/scale.h"

#include <glib.h>

typedef double LevelCounts[MOST_LEVELS];

typedef struct {
	guint items, terms, levels;
	const double *values;      /* by item, then by term */
	const LevelCounts *counts; /* of each item's ratings; all 0 leaves it out */
} OrdinalData;

/*
 * Returns the thresholds, one fewer than the levels, and then the weights. A light ridge keeps weights finite
 * and lets terms overlap, and a tenth of a rating at each level does the same for levels that nobody chose.
 */
double *ordinal_fit(const OrdinalData *data);

/* What the ridge adds to each weight's information. */
double ordinal_ridge(const OrdinalData *data);

/* The derivatives of a level's log chance for one item. */
typedef struct {
	double lower, upper; /* by the thresholds on its two sides; 0 where there is none */
	double score;
	double expected; /* how many of the item's ratings should be at this level */
} LevelGradient;

void ordinal_level_gradients(const OrdinalData *data, const double *parameters, size_t item,
                             LevelGradient *by_level);

/* Sets the gradient of these items' log-likelihood, and the lower triangle of its expected information. */
void ordinal_sum_items(const OrdinalData *data, const double *parameters, const guint *items, guint count,
                       double *gradient, double *information);

double ordinal_score(const double *weights, const double *values, guint terms);

/* The chance of each level. */
void ordinal_chances(const double *thresholds, guint levels, double score, double *chances);
