/* Draws mutants, replays the sessions on each, and writes down which session exposes which fault. */
#pragma once

#include "lab/faults/mutate/baseline.h"
#include "lab/faults/mutate/mutant_sampler.h"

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
