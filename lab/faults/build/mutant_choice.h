/* Which of the visible mutants go into a set. Any choice but a random one biases the comparison with real
 * faults. */
#pragma once

#include "lab/severity/model/model.h"

#define CANDIDATES_PER_KEPT 3 /* to look for, unless the choice is random */

/* When zeroed, it chooses a random sample. */
typedef struct {
	SeverityModel *model; /* with it, predicted ratings are to match the target */
	double target[MOST_LEVELS];
	bool varies; /* one from each cluster of page differences */
} MutantChoice;

/* From the options, which may be NULL. Refuses a model that needs more than a mutant's pages. */
bool mutant_choice_read(MutantChoice *choice, const char *model, const char *target, bool varies,
                        GError **error);
void mutant_choice_clear(MutantChoice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MutantChoice, mutant_choice_clear)

/* How many visible mutants to look for. */
guint mutant_choice_count_needed(const MutantChoice *choice, guint keep);

/*
 * Marks those of `visible` that are kept. `candidates` holds them and the controls. Adds "method" and its
 * details to the record, which templates/lab/method.txt puts into words.
 */
bool mutant_choice_apply(const MutantChoice *choice, const GPtrArray *candidates, const GPtrArray *visible,
                         guint keep, guint32 seed, cJSON *record, GError **error);
