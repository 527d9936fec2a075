/* The ordinal regression with a level for each application, and how far each rating and family moves its
 * weights. */
#pragma once

#include "lab/severity/model/training.h"

typedef struct {
	OrdinalData data; /* the model's terms, then the applications; controls have no ratings here */
	double *parameters;
	guint free_parameters; /* that an item's score depends on */

	guint *items; /* the faulty ones, with relatives side by side */
	guint count;
	const Ratings *ratings;

	LevelGradient *gradients; /* by item, then by level */
	double *inverse;          /* of the expected information */
	double *jackknife; /* by term: the variance from leaving out each family in turn (CR3); may be NaN */
} Influences;

/* `terms` are the training's, as a model of all its ratings has scaled them. */
Influences *influences_new(const Training *training, const GArray *terms);
void influences_free(Influences *influences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Influences, influences_free)

static inline LevelGradient *
influences_level(const Influences *influences, size_t item, guint level)
{
	return &influences->gradients[item * influences->data.levels + level];
}

/* One past the last relative of the item at this index of `items`. */
guint influences_family_end(const Influences *influences, guint first);

/* How far one item moves one weight. */
typedef struct {
	double of_level[MOST_LEVELS]; /* by one rating */
	double ratings, total;        /* by those that it has */
	double variance;              /* of that total, if they were independent */
	double pull;                  /* if they were all higher by their standard deviation */
} ItemInfluence;

/* By item; all 0 for a control. */
ItemInfluence *influences_on_weight(const Influences *influences, guint term);

/* How far the ridge has moved a weight, which it also does to a true 0 beside a related term. */
double influences_ridge_bias(const Influences *influences, guint term);
