/* How far agreement moves when a family of items, or a rater, is left out. It assumes no distribution. */
#pragma once

#include "analysis/agreement/sample.h"

/* Both come from the one-way ANOVA, which needs no refitting. */
typedef enum {
	JACKKNIFE_RELIABILITY,
	JACKKNIFE_ITEM_VARIANCE,
} JackknifeStatistic;

/* Two parts of the statistic's sampling variance. The noise of single ratings is in the first. */
typedef struct {
	double of_families; /* NAN if the statistic needs one of the families */
	double of_raters;   /* 0 if it needs one of the raters */
} Jackknife;

/* Time O(rows). */
Jackknife jackknife_of(const Sample *sample, JackknifeStatistic statistic);
