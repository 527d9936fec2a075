/* Do raters agree? */
#pragma once

#include "analysis/agreement/icc.h"

/* How far an item's mean rating can be trusted, by ICC(A,k) and the limits of Koo and Li (2016). */
typedef enum {
	TRUST_UNKNOWN,
	TRUST_POOR,
	TRUST_MODERATE,
	TRUST_LIKELY_GOOD, /* the estimate is good, but its lower limit is not */
	TRUST_GOOD,
} Trust;

typedef struct {
	guint ratings, items, raters;
	Anova anova;
	Variances variances;
	const char *reason; /* why there are no variances */
	double k;           /* the harmonic mean of the ratings per item */
	Interval single, average, alpha;
	Trust trust;

	bool is_complete; /* all raters rated all items, so that the classical forms exist */
	ClassicalIcc classical[CLASSICAL_FORMS];
	Interval classical_averages[CLASSICAL_FORMS];
} Agreement;

Agreement agreement_of(const Sample *sample, const Model *model);

extern const char NOT_COMPLETE[];
