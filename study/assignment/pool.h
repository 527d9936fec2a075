/* The items of a study, reduced to what the drawing of lists needs. */
#pragma once

#include "base/origin.h"

#include <glib.h>

typedef struct {
	Origin origin;
	guint family; /* items of one family give each other away; below the number of items */
	guint block;  /* below the number of items */
} PoolItem;

typedef struct {
	PoolItem *items;
	guint count;
	bool must_fill_evenly; /* towards a target, which one slow family would make everyone overshoot */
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

/* Deals the items into blocks 0, 1, ... of at most `block_size`, evenly by origin, and keeps families apart.
 */
void pool_split_into_blocks(Pool *pool, guint block_size, GRand *random);
