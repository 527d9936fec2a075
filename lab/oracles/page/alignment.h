/* Which node of one page became which of another, after DIFFX (Al-Ekram, Adma and Baysal 2005). */
#pragma once

#include "lab/oracles/page/matching.h"
#include "lab/oracles/page/page.h"

typedef struct {
	const Page *pages[2];
	guint *partner[2]; /* for each node, its index in the other page, or UNMATCHED */
	bool *is_moved;    /* for each node of the first page: it is matched out of document order */
} Alignment;

/*
 * Matches equal subtrees in document order, then equal subtrees that have moved, then equal nodes, and last
 * nodes of one name. Blank text and comments match nothing. Time O(n log n).
 */
Alignment *alignment_new(const Page *first, const Page *second);
void alignment_free(Alignment *alignment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Alignment, alignment_free)

/* Neither blank text nor a comment. */
bool alignment_counts(const PageNode *node);
