/* The folder in which a build keeps what it has found, so that it can go on after an interruption. */
#pragma once

#include "base/json.h"
#include "lab/faults/mutate/mutant_sampler.h"

#define WORK_FOLDER "work"

/* What came of one fault, or control. */
typedef struct {
	Fault *fault; /* NULL for a control */
	char *name;
	char *folder; /* with its files: if it is visible, current.png, and next and expected as .png and .html */
	cJSON *outcome; /* see hunt_fault(); NULL until it has been tried */
	bool is_kept;
} Finding;

void finding_free(Finding *finding);
bool finding_is_visible(const Finding *finding);

typedef struct Work Work;

/* Refuses a folder that another build is using, or that holds the work of one with other sessions or source.
 */
Work *work_open(const char *set, const Replay *replay, guint32 seed, GError **error);
void work_free(Work *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Work, work_free)

/* With its outcome, if an earlier run got that far. Takes over the fault. */
Finding *work_recall(const Work *work, const char *name, Fault *fault);

/* Takes over the outcome; NULL gives false. */
bool work_remember(Finding *finding, cJSON *outcome, GError **error);

/* The name of everything that any run has tried. */
GStrv work_names(const Work *work);

/* Writes mutants.csv and pairs.csv. */
bool work_write_tables(const Work *work, const GPtrArray *findings, const char *application, GError **error);
