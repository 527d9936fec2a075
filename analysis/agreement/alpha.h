/* Agreement on the order of the levels alone, which assumes no equal spacing. */
#pragma once

#include "analysis/agreement/icc.h"

/*
 * Krippendorff's ordinal alpha (Krippendorff 2011): at most 1, and may be negative. Items with one rating are
 * left out. Undefined, with the reason, if none is left or their ratings are all equal. Time O(rows).
 */
Interval alpha_ordinal(const Sample *sample);
