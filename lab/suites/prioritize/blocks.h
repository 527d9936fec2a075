/* Groups the lines that the same tests execute into blocks. */
#pragma once

#include "base/error.h"
#include "lab/suites/prioritize/relation.h"

#define SUITE_MOST_LINES 500000 /* that some test executes */

typedef struct {
	const char *path;
	guint line;
} CodeLine;

typedef struct {
	Relation *executes; /* which tests execute which blocks */
	double *sizes;      /* in lines */
	CodeLine *starts;
} CodeBlocks;

/* `by_test` has a Coverage for each test. */
bool code_blocks_find(CodeBlocks *found, const GPtrArray *by_test, GError **error);
void code_blocks_clear(CodeBlocks *blocks);
