/* The whole numbers that a rater chooses from. A level is a rating less the lowest one. */
#pragma once

#include "base/error.h"

#include <math.h>

#define MOST_LEVELS 11
#define GREATEST_RATING 11 /* of any scale; none has negative ratings */

typedef struct {
	int lowest, highest;
	int severe_from; /* this rating and those above it are severe */
} Scale;

#define USUAL_SCALE ((Scale){ .lowest = 0, .highest = 4, .severe_from = 3 })

static inline int
scale_levels(Scale scale)
{
	return scale.highest - scale.lowest + 1;
}

static inline int
scale_severe_level(Scale scale)
{
	return scale.severe_from - scale.lowest;
}

/* Whether the two have the same ratings, whichever of them are severe. */
static inline bool
scale_same_range(Scale a, Scale b)
{
	return a.lowest == b.lowest && a.highest == b.highest;
}

static inline bool
scale_has(Scale scale, double rating)
{
	return rating >= scale.lowest && rating <= scale.highest && rating == floor(rating);
}

/* Fails with a sentence on what is wrong. NaN stands for a number that is missing. */
bool scale_make(double lowest, double highest, double severe_from, Scale *scale, GError **error);

/* "level3" for the rating 3: its key in a study's wording, and its column in tables. */
const char *scale_level_name(int rating);
