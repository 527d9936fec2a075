/* What the reader must know before the results: what was left out, and what may have been misread. */
#pragma once

#include "analysis/dataset.h"
#include "analysis/survey.h"
#include "base/arena.h"

#define MOST_CAUTIONS 10

typedef struct {
	const char *code;
	guint count; /* of what was left out */
	const char *sentence;
} Caution;

typedef struct {
	Caution at[MOST_CAUTIONS];
	guint count;
} Cautions;

/* `survey` may be NULL. */
Cautions cautions_of_left_out(Arena *arena, const Dataset *data, const Survey *survey);
Cautions cautions_of_design(Arena *arena, const Dataset *data);
