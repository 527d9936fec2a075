/* The distance between every two profiles. */
#pragma once

#include "lab/severity/cluster/profiles.h"

typedef enum {
	METRIC_EUCLIDEAN,
	METRIC_MANHATTAN,
} Metric;

/* The upper triangle, row by row. Time O(rows² × features). */
double *distances_between(const Profiles *profiles, Metric metric);

/* Room for them, with no values yet. */
double *distances_new(guint rows);

static inline size_t
distances_count(size_t rows)
{
	return rows * (rows - 1) / 2;
}

/* Where the distance of two different rows stands. */
static inline size_t
distance_index(size_t rows, size_t a, size_t b)
{
	size_t low = MIN(a, b), high = MAX(a, b);

	return low * (2 * rows - low - 3) / 2 + high - 1;
}
