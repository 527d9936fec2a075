/* Looks for a page on which a fault can be seen, and keeps the pictures. */
#pragma once

#include "lab/faults/capture/item_capture.h"
#include "lab/faults/mutate/baseline.h"
#include "lab/faults/mutate/mutant_sampler.h"

/* A fault is given up after so many pages on which its markup differs but neither its text nor its pixels do.
 */
#define HUNT_MOST_VAIN_LOOKS 3

typedef struct Hunt Hunt;

/* Nothing runs until the first fault. */
Hunt *hunt_new(Replay *replay, const Urn *urn);
void hunt_free(Hunt *hunt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hunt, hunt_free)

/*
 * Takes the sessions in a random order, up to the first page whose pixels the fault changes. Returns
 * { visible, session, step, looks: [{ session, step, visible, changed_pixels, expected, actual,
 * expected_status, actual_status }] }. The folder gets both pages of each look and, for a visible fault, an
 * item's files.
 */
cJSON *hunt_fault(Hunt *hunt, const Fault *fault, const char *folder, GError **error);

/* Writes the files of a control, at a step of the `nth` session. */
bool hunt_control(Hunt *hunt, guint nth, guint step, const char *folder, GError **error);

/* NULL if the clean runs fail. */
Baseline *hunt_baseline(Hunt *hunt, GError **error);
