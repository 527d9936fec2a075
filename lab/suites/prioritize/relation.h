/* Which tests reach which targets: the faults that they expose, or the lines that they execute. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	guint count;
	guint *items; /* ascending */
} IndexList;

typedef struct {
	guint tests, targets;
	IndexList *by_test;   /* targets */
	IndexList *by_target; /* tests */
	guint words;          /* of a set of tests */
	guint64 *sets;        /* by target: its tests, as bits */
} Relation;

static inline guint
set_words(guint tests)
{
	return tests / 64 + 1;
}

static inline void
set_add(guint64 *set, guint test)
{
	set[test / 64] |= 1ULL << test % 64;
}

/* Takes over `sets`, which has set_words(tests) words for each target. */
Relation *relation_new(guint tests, guint targets, guint64 *sets);
void relation_free(Relation *relation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relation, relation_free)

static inline const guint64 *
relation_set(const Relation *relation, guint target)
{
	return relation->sets + (size_t)target * relation->words;
}
