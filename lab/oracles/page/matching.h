/* Pairs the equal items of two sequences, keeping their order, as diff does. */
#pragma once

#include <glib.h>

#define UNMATCHED G_MAXUINT

typedef struct {
	guint count[2];
	guint *partner[2]; /* for each item of a side, its index on the other, or UNMATCHED */
} Matching;

Matching *matching_new(guint first_count, guint second_count);
void matching_free(Matching *matching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matching, matching_free)

/*
 * Adds pairs of equal keys in the gaps between those made so far, so a second call with looser keys finds the
 * items that were edited. A short gap gets a longest common subsequence. A long one is first split at the
 * items that each side has once (Cohen's patience diff). Time O(n log n).
 */
void matching_extend(Matching *matching, const guint64 *first, const guint64 *second);
