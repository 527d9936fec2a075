#include "analysis/report/rating_precision.h"

#define USUAL_SPAN 2.5 /* up to ten times this, a scale prints as 0-4 does */

/* The powers of ten by which the scale is wider than the usual one. */
static int
magnitude_of(const Dataset *data)
{
	double span = data->most - data->least;

	return isfinite(data->floor) || !(span > 0) ? 0 : (int)floor(log10(span / USUAL_SPAN));
}

static Precision
precision_with(int decimals)
{
	static const NumberFormat FIXED[] = { FORMAT_COUNT, FORMAT_ONE, FORMAT_TWO, FORMAT_THREE };

	return decimals < (int)G_N_ELEMENTS(FIXED) ? AS(FIXED[MAX(decimals, 0)])
	                                           : (Precision){ FORMAT_PLAIN, decimals };
}

Precision
precision_of_ratings(const Dataset *data)
{
	return precision_with(2 - magnitude_of(data));
}

Precision
precision_of_squares(const Dataset *data, int decimals)
{
	return precision_with(decimals - 2 * magnitude_of(data));
}
