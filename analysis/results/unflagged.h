/* The headline figures without the flagged raters. */
#pragma once

#include "analysis/raters/flags.h"
#include "analysis/results/agreement.h"
#include "analysis/results/comparisons.h"
#include "analysis/results/groups.h"

typedef struct {
	Ratings *ratings;
	AnalysisSettings settings; /* a shallow copy, with the margin of the whole analysis */
	Dataset *data;

	Agreement faulty;
	GroupSummary overall, *origins;
	Pair *main; /* or NULL. Without those raters an origin may be gone, and the main pair be another. */
} Unflagged;

/* NULL if nobody is flagged, or no rating is left. */
Unflagged *unflagged_new(const Dataset *data, const RaterFlags *flags);
void unflagged_free(Unflagged *unflagged);

/* Its main pair, if that has the same origins as `main`. Both arguments may be NULL. */
const Pair *unflagged_counterpart(const Unflagged *unflagged, const Pair *main);
