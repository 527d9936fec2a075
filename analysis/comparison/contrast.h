/* Two groups of items set against each other, and what the researcher's margins make of the difference. */
#pragma once

#include "analysis/comparison/estimate.h"
#include "analysis/comparison/ranks.h"

typedef enum {
	CLAIM_INCONCLUSIVE,
	CLAIM_SUPPORTED,
	CLAIM_REFUTED,
} Claim;

/* A verdict means nothing if its estimate has a `reason`. */
typedef struct {
	Estimate mean, severe;
	bool mean_within_margin, severe_within_margin;
	Claim at_least_as_severe;
} Contrast;

typedef Estimate Differ(const Dataset *data, const Group *a, const Group *b, Score score);

Contrast contrast_of(const Dataset *data, const Group *a, const Group *b, Differ *differ);

/* On the items' means. */
KsTest contrast_ks(const Dataset *data, const Group *a, const Group *b);
