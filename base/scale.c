#include "base/scale.h"

const char *
scale_level_name(int rating)
{
	static const char *const NAMES[GREATEST_RATING + 1] = { "level0", "level1", "level2",  "level3",
		                                                    "level4", "level5", "level6",  "level7",
		                                                    "level8", "level9", "level10", "level11" };

	return NAMES[rating];
}
