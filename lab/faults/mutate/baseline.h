/* What the unmodified application answers, and what varies in that. Faulty runs are judged against it. */
#pragma once

#include "lab/faults/replay/replay.h"
#include "lab/oracles/oracle/oracle.h"

typedef struct Baseline Baseline;

/* Replays the chosen sessions twice. */
Baseline *baseline_new(Replay *replay, const Oracle *oracle, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* The latest clean run of the `nth` chosen session. */
const Visit *baseline_visit(const Baseline *baseline, guint nth);

/* The number of steps that are not judged, since clean runs differ there even under the mask. */
guint baseline_unsteady(const Baseline *baseline);

/*
 * The steps (guint) at which a visit of the `nth` session differs, up to `most`. A difference may be a clock
 * that stood still during the clean runs. So if the minute has changed, the fault is removed for one more
 * clean run.
 */
GArray *baseline_differences(Baseline *baseline, guint nth, const Visit *visit, guint most, GError **error);

/* What the oracle sees differ at a step, as a text that is the same for the same change on another page. */
char *baseline_signature(Baseline *baseline, guint nth, const Visit *visit, guint step);
