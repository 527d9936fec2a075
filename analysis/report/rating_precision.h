/* How many decimals a number gets, where that depends on the scale of the ratings. */
#pragma once

#include "analysis/dataset.h"
#include "analysis/report/precision.h"

/* Two decimals on a scale of a few levels. */
Precision precision_of_ratings(const Dataset *data);

/* For variances, with `decimals` on such a scale. */
Precision precision_of_squares(const Dataset *data, int decimals);
