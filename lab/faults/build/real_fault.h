/* Captures a real fault: one step on the unmodified application, in the same way as a seeded one. */
#pragma once

#include "base/json.h"
#include "lab/faults/replay/replay.h"

typedef struct {
	const char *set;
	const char *name; /* these three may be NULL */
	const char *scenario;
	const char *source;
	guint step; /* from 1; 0 for the last page */
} RealFaultOptions;

/* Adds a step of the one chosen session to a set, as a real fault. Returns { item, session, step, scenario,
 * ... }. */
cJSON *real_fault_capture(const RealFaultOptions *options, Replay *replay, GError **error);
