/* Takes the pictures of an item. Real, seeded and fault-free items all come from here, so they look alike. */
#pragma once

#include "lab/faults/capture/screenshot.h"
#include "lab/faults/replay/replay.h"

/* The files that a folder of one item holds. */
#define CURRENT_PNG "current.png"
#define SCENARIO_TXT "scenario.txt"

/* The page after a step. */
typedef struct {
	GBytes *png;
	Reply *reply;
} Shot;

void shot_free(Shot *shot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shot, shot_free)

/* Writes ROLE.png and ROLE.html. */
bool shot_write(const Shot *shot, const char *folder, const char *role, GError **error);

typedef struct Studio Studio;

Studio *studio_new(Replay *replay);
void studio_free(Studio *studio);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Studio, studio_free)

/* Whether a step of a clean visit leads from one page to another, as an item must. */
bool studio_can_show(const Visit *visit, guint step);

/* The last page of a visit as a set may show it: without secrets. */
Reply *studio_last_page(const Studio *studio, const Visit *visit);

/* The last page of a visit that has just ended, while the application is still as it left it. */
Shot *studio_shoot(Studio *studio, const Visit *visit, GError **error);

/* Replays the `nth` session up to and with the step, under whatever fault is seeded, and shoots the page. */
Shot *studio_shoot_step(Studio *studio, guint nth, guint step, GError **error);

/* Writes the page before the step, with its form filled in, and the scenario. Takes any fault out. */
bool studio_write_setting(Studio *studio, guint nth, guint step, const char *folder, GError **error);

/* Writes that, and the page after the step on the unmodified application as "next". */
bool studio_write_unmodified(Studio *studio, guint nth, guint step, const char *folder, GError **error);
