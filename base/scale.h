/* The whole numbers that a rater chooses from. A level is a rating less the lowest one. */
#pragma once

#include <math.h>
#include <stdbool.h>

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

static inline bool
scale_has(Scale scale, double rating)
{
	return rating >= scale.lowest && rating <= scale.highest && rating == floor(rating);
}

/* "level3" for the rating 3: its key in a study's wording, and its column in tables. */
const char *scale_level_name(int rating);
