/* Screenshots of the pages that a replay got. The browser's every request passes through the replay's client.
 */
#pragma once

#include "lab/faults/replay/action.h"
#include "lab/faults/subject/app.h"

#define SCREENSHOT_WIDTH 1280
#define SCREENSHOT_LEAST_HEIGHT 800
#define SCREENSHOT_MOST_HEIGHT 3200

typedef struct Browser Browser;

/* Chromium starts with the first screenshot. */
Browser *browser_new(const App *app);
void browser_free(Browser *browser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browser, browser_free)

/*
 * A PNG of the whole page. Its styles, scripts and images come from the running application, with the
 * client's cookies. If an action is given, its form is filled in. ERROR_RATE_LIMITED if the page never
 * finishes loading.
 */
GBytes *browser_screenshot(Browser *browser, Client *client, const Reply *page, const Action *action,
                           GError **error);
