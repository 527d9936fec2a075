/* Takes an item's screenshots. Real, seeded and fault-free items all come from here, so they look alike. */
#pragma once

#include "lab/faults/capture/browser.h"
#include "lab/faults/replay/replay.h"

/* The files that a folder of one item holds. */
#define CURRENT_PNG "current.png"
#define SCENARIO_TXT "scenario.txt"

/* The page after a step. */
typedef struct {
	GBytes *png;
	Reply *reply;
} CapturedPage;

void captured_page_free(CapturedPage *captured);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CapturedPage, captured_page_free)

/* Writes ROLE.png and ROLE.html. */
bool captured_page_write(const CapturedPage *captured, const char *folder, const char *role, GError **error);

typedef struct ItemCapture ItemCapture;

ItemCapture *item_capture_new(Replay *replay);
void item_capture_free(ItemCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ItemCapture, item_capture_free)

/* Whether a step of a clean visit leads from one page to another, as an item must. */
bool step_can_be_item(const Visit *visit, guint step);

/* The last page of a visit as a set may show it: without secrets. */
Reply *item_capture_last_page(const ItemCapture *capture, const Visit *visit);

/* The last page of a visit that has just ended, while the application is still as it left it. */
CapturedPage *item_capture_visit(ItemCapture *capture, const Visit *visit, GError **error);

/*
 * Replays the `nth` session up to and with the step, under whatever fault is seeded, and captures the page.
 */
CapturedPage *item_capture_step(ItemCapture *capture, guint nth, guint step, GError **error);

/* Removes any fault, and writes the page before the step, with its form filled in, and the scenario. */
bool item_capture_write_current(ItemCapture *capture, guint nth, guint step, const char *folder,
                                GError **error);

/* Writes that, and the page after the step on the unmodified application as "next". */
bool item_capture_write_unmodified(ItemCapture *capture, guint nth, guint step, const char *folder,
                                   GError **error);
