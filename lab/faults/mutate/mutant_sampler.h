/*
 * Samples a subject's mutants at random, without replacement. At any sample size, nearly the same share of
 * each operator's mutants has been taken.
 */
#pragma once

#include "lab/faults/mutate/fault.h"
#include "lab/faults/replay/replay.h"

#define ALL_OPERATORS ((1U << OPERATORS) - 1)

typedef struct {
	guint32 seed;
	guint operators;      /* a bit for each */
	const char *coverage; /* an lcov file or folder, or NULL for all lines */
} SamplerOptions;

typedef struct {
	SamplerOptions options;
	const Language *language;
	GPtrArray *files;     /* SourceFile */
	GArray *mutations;    /* Mutation, in sampling order */
	GPtrArray *coverages; /* Coverage, or NULL */
	guint possible[OPERATORS];
	guint sampled[OPERATORS];
	guint discarded; /* they did not compile, or repeated another mutant */
	guint next;
	GHashTable *names;
} MutantSampler;

MutantSampler *mutant_sampler_new(const Replay *replay, const SamplerOptions *options, GError **error);
void mutant_sampler_free(MutantSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MutantSampler, mutant_sampler_free)

/* The next mutant, or NULL. `quotas` limits each operator's mutants, and may be NULL. */
Fault *mutant_sampler_next(MutantSampler *sampler, const guint *quotas);

/* False only if the session's coverage shows that it never gets to the fault. */
bool mutant_sampler_session_reaches(const MutantSampler *sampler, const Session *session, const Fault *fault);

/* Puts the first `count` whole numbers in a random order. The same seed and purpose give the same order. */
guint *random_order(guint count, guint32 seed, const char *purpose);
