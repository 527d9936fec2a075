#include "base/scale.h"

bool
scale_make(double lowest, double highest, double severe_from, Scale *scale, GError **error)
{
	const Scale widest = { 0, GREATEST_RATING };

	if (!scale_has(widest, lowest) || !scale_has(widest, highest) || severe_from != floor(severe_from))
		return error_set(error, ERROR_INVALID,
		                 "A scale's lowest, highest and first severe rating are whole numbers from 0 to %d. "
		                 "In place of -3 to 3, for example, use 1 to 7.",
		                 GREATEST_RATING);
	if (highest <= lowest || highest - lowest >= MOST_LEVELS)
		return error_set(error, ERROR_INVALID,
		                 "A scale rises through 2 to %d levels, which %g to %g does not.", MOST_LEVELS,
		                 lowest, highest);
	if (severe_from <= lowest || severe_from > highest)
		return error_set(
		    error, ERROR_INVALID,
		    "On a scale from %g to %g, the severe ratings start above %g and at most at %g, not at %g.",
		    lowest, highest, lowest, highest, severe_from);
	*scale = (Scale){ lowest, highest, severe_from };
	return true;
}

const char *
scale_level_name(int rating)
{
	static const char *const NAMES[GREATEST_RATING + 1] = { "level0", "level1", "level2",  "level3",
		                                                    "level4", "level5", "level6",  "level7",
		                                                    "level8", "level9", "level10", "level11" };

	return NAMES[rating];
}
