/* Which items are worst, most disputed, or controls that people took for faults? */
#pragma once

#include "analysis/agreement/model.h"
#include "analysis/comparison/estimate.h"
#include "analysis/dataset.h"
#include "base/arena.h"

typedef struct {
	const RatedItem *item;
	guint ratings;
	const guint *level_counts; /* NULL without levels */
	Interval mean;
	double sd;             /* NAN with one rating */
	double adjusted;       /* for who rated it; NAN if the model gives none */
	Interval false_alarms; /* of a mistaken control */
} ItemScore;

typedef struct {
	const ItemScore **at;
	guint count;
} ItemList;

typedef struct {
	ItemScore *all; /* by the dataset's numbers */
	ItemList worst, disputed;
	bool is_ranked_by_model; /* otherwise the worst are those with the highest means */
	const char *why_not_adjusted;

	const char *why_no_controls;
	Estimate false_alarms;
	ItemList mistaken;
} ItemScores;

/* The model is that of all items. */
ItemScores item_scores_of(Arena *arena, const Dataset *data, const Model *model);

extern const char ONE_RATING[];
