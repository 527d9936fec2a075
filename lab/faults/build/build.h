/* From a subject to a fault set. */
#pragma once

#include "base/json.h"
#include "lab/faults/build/choose.h"
#include "lab/faults/mutate/mutant_sampler.h"

typedef struct {
	const char *set;
	guint keep; /* mutants */
	guint draw; /* 0 draws until `keep` are visible */
	guint controls;
	const Choice *choice;
} BuildOptions;

/* Tells of its progress on standard error. The result is also the set's build.json; see docs/lab/build.md. */
cJSON *build_set(const BuildOptions *options, Replay *replay, Urn *urn, GError **error);
