/* Screenshots of the pages that a replay got. The browser's every request passes through the replay's client.
 */
#pragma once

#include "lab/faults/replay/action.h"
#include "lab/faults/subject/app.h"

#define SHOT_WIDTH 1280
#define SHOT_LEAST_HEIGHT 800
#define SHOT_MOST_HEIGHT 3200

typedef struct Camera Camera;

/* The browser starts with the first shot. */
Camera *camera_new(const App *app);
void camera_free(Camera *camera);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Camera, camera_free)

/*
 * A PNG of the whole page. Its styles, scripts and images come from the running application, with the
 * client's cookies. If an action is given, its form is filled in. ERROR_RATE_LIMITED if the page never
 * settles.
 */
GBytes *camera_shoot(Camera *camera, Client *client, const Reply *page, const Action *action, GError **error);
