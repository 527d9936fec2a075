/* The subject application, running from a scratch copy of its source on a loopback port. */
#pragma once

#include "lab/faults/subject/process.h"
#include "lab/faults/subject/subject.h"

#define APP_START_SECONDS 60

typedef struct {
	const Subject *subject;
	char *scratch;  /* a temporary folder, which goes with the App */
	char *copy;     /* of the source, in the scratch folder */
	char *coverage; /* $COVERAGE, or NULL */
	guint16 port;
	GSubprocess *process; /* NULL while it is stopped */
} App;

App *app_new(const Subject *subject, GError **error);
void app_free(App *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(App, app_free)

/* Returns once the application takes connections. Does nothing if it runs already. */
bool app_start(App *app, GError **error);
void app_stop(App *app);

/* Makes the copy the user's source again, with the patch if one is given. It may stop the application. */
bool app_set_fault(App *app, GBytes *patch, GError **error);

/* A state has a name, and lasts as long as the App. */
bool app_save_state(App *app, const char *name, GError **error);
bool app_restore_state(App *app, const char *name, GError **error);
