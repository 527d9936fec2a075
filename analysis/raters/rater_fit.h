/* How each rater's ratings fit those that the others gave to the same items. */
#pragma once

#include "analysis/comparison/estimate.h"
#include "analysis/dataset.h"

/* Running moments of a rater's ratings (own) and of the others' means, over the items that they share. */
typedef struct {
	double ratings, sum; /* of all the rater's ratings */
	double shared, own, others, own_ss, others_ss, products;
	Estimate bias;
	double correlation;
} RaterFit;

/* One for each of the dataset's raters; for g_free(). */
RaterFit *rater_fits_new(const Dataset *data);

const char *rater_why_no_correlation(const RaterFit *rater);

/* The median of the correlations that are defined. */
double rater_typical_correlation(const RaterFit *raters, guint count);
