/* Which attributes go with high severity? Each value is set against the others, within applications. */
#pragma once

#include "analysis/comparison/estimate.h"
#include "analysis/dataset.h"
#include "base/arena.h"

typedef struct {
	const char *attribute, *value;
	guint items, other_items;
	double mean, other_mean; /* not adjusted for application */
	Estimate difference, severe;
	Finding significant;
} AttributeEffect;

typedef struct {
	const char *attribute, *reason;
} UntestedAttribute;

typedef struct {
	AttributeEffect *ranked; /* the largest difference first */
	guint count;
	const AttributeEffect *top; /* the first that is significant, or else the first; may be NULL */
	UntestedAttribute *untested;
	guint untested_count;
} Attributes;

Attributes attributes_of(Arena *arena, const Dataset *data);
