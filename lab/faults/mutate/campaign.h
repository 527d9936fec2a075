/* Draws mutants, replays the sessions on each, and writes down which session exposes which fault. */
#pragma once

#include "lab/faults/mutate/baseline.h"
#include "lab/faults/mutate/mutant_sampler.h"

#define MUTANTS_FILE "mutants.csv"

typedef struct {
	double share;       /* of each operator's mutants... */
	guint per_operator; /* ...unless this is given, or */
	guint count;        /* this, for all operators together */
	bool together;      /* in one mutant */
	bool only_lists;    /* nothing is replayed */
	const Oracle *oracle;
	const char *folder;
} Campaign;

/* Tells of its progress on standard error. docs/lab/mutate.md has the files and the result. */
cJSON *campaign_run(const Campaign *campaign, Replay *replay, Urn *urn, GError **error);

/* Seeds the fault. If its patch does not fit, the error names it. */
bool fault_seed(const Fault *fault, Replay *replay, GError **error);

/* Tries each manual fault's patch, so that one that does not fit shows before hours of work. */
bool faults_check(const GPtrArray *faults, Replay *replay, GError **error);

/* The headings and cells that tell a fault in a table: fault, origin, operator, file, line, before, after. */
void fault_add_headings(GString *csv);
void fault_add_cells(GString *csv, const Fault *fault);
