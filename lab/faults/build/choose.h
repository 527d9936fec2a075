/* Which of the visible mutants go into a set. Any choice but a random one biases the comparison with real
 * faults. */
#pragma once

#include "lab/severity/model/model.h"

#define CANDIDATES_PER_KEPT 3 /* that are sought, where the choice is not random */

/* All zero is the random sample. */
typedef struct {
	SeverityModel *model; /* with it, predicted ratings are to match the target */
	double target[LEVELS];
	bool varies; /* one from each cluster of page differences */
} Choice;

/* From the options, which may be NULL. Refuses a model that needs more than a mutant's pages. */
bool choice_read(Choice *choice, const char *model, const char *target, bool varies, GError **error);
void choice_clear(Choice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

/* How many visible mutants to look for. */
guint choice_candidates(const Choice *choice, guint keep);

/*
 * Marks those of `visible` that are kept. `findings` holds them and the controls. Adds "method" and its
 * details to the record, which templates/lab/method.txt puts into words.
 */
bool choice_apply(const Choice *choice, const GPtrArray *findings, const GPtrArray *visible, guint keep,
                  guint32 seed, cJSON *record, GError **error);
