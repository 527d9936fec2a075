/* Searches for a page on which a fault is visible, and keeps the screenshots. */
#pragma once

#include "lab/faults/capture/item_capture.h"
#include "lab/faults/mutate/baseline.h"
#include "lab/faults/mutate/mutant_sampler.h"

/* The search gives up after this many pages on which the markup differs, but not the text or the pixels. */
#define MOST_INVISIBLE_CHANGES 3

typedef struct FaultSearch FaultSearch;

/* Nothing runs until the first fault. */
FaultSearch *fault_search_new(Replay *replay, const MutantSampler *sampler);
void fault_search_free(FaultSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FaultSearch, fault_search_free)

/*
 * Takes the sessions in a random order, up to the first page whose pixels the fault changes. Returns {
 * visible, session, step, looks: [{ session, step, visible, changed_pixels, expected, actual,
 * expected_status, actual_status }] }. The folder gets both pages of each comparison, which "looks" lists,
 * and, for a visible fault, an item's files.
 */
cJSON *fault_search_run(FaultSearch *search, const Fault *fault, const char *folder, GError **error);

/* Writes the files of a control, at a step of the `nth` session. */
bool fault_search_capture_control(FaultSearch *search, guint nth, guint step, const char *folder,
                                  GError **error);

/* NULL if the clean runs fail. */
Baseline *fault_search_baseline(FaultSearch *search, GError **error);
