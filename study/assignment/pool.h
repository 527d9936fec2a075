/* The items of a study, reduced to what the assignment of lists needs. */
#pragma once

#include "base/origin.h"

#include <glib.h>

typedef struct {
	Origin origin;
	guint family; /* a rater should see one item of a family at most; below the number of items */
	guint block;  /* below the number of items */
} PoolItem;

typedef struct {
	PoolItem *items;
	guint count;
	bool must_fill_evenly; /* the study has a target, which all other items would overshoot if one family
	                          lagged */
} Pool;

/* What a set says of an item. An empty family or block is none. */
typedef struct {
	Origin origin;
	const char *scenario;
	const char *family;
	const char *block;
} PoolLabels;

/* Items are of one family if their scenarios or their `family` labels link them. */
Pool *pool_new(const PoolLabels *labels, guint count);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/*
 * Splits the items into blocks 0, 1, ... of at most `block_size`, evenly by origin, and keeps the items of a
 * family apart.
 */
void pool_split_into_blocks(Pool *pool, guint block_size, GRand *random);
