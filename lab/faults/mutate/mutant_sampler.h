/*
 * All the mutants of a subject, to be drawn at random without replacement. However many are drawn, each
 * operator has given nearly the same share of its own.
 */
#pragma once

#include "lab/faults/mutate/fault.h"
#include "lab/faults/replay/replay.h"

#define ALL_OPERATORS ((1U << OPERATORS) - 1)

typedef struct {
	guint32 seed;
	guint operators;      /* a bit for each */
	const char *coverage; /* an lcov file or folder, or NULL for all lines */
} UrnOptions;

typedef struct {
	UrnOptions options;
	const Language *language;
	GPtrArray *files;     /* SourceFile */
	GArray *mutations;    /* Mutation, in the order of drawing */
	GPtrArray *coverages; /* Coverage, or NULL */
	guint possible[OPERATORS];
	guint drawn[OPERATORS];
	guint discarded; /* they did not compile, or were another mutant over again */
	guint next;
	GHashTable *names;
} Urn;

Urn *urn_new(const Replay *replay, const UrnOptions *options, GError **error);
void urn_free(Urn *urn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Urn, urn_free)

/* The next mutant, or NULL. An operator gives at most its quota; `quotas` may be NULL. */
Fault *urn_draw(Urn *urn, const guint *quotas);

/* False only if the session's coverage shows that it never gets to the fault. */
bool urn_session_reaches(const Urn *urn, const Session *session, const Fault *fault);

/* Puts the first `count` whole numbers in a random order. The same seed and purpose give the same order. */
guint *random_order(guint count, guint32 seed, const char *purpose);
