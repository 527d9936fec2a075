/* Other programs that the lab runs, and stopping cleanly on Ctrl-C. */
#pragma once

#include "base/error.h"

#include <gio/gio.h>

/*
 * After this, SIGINT, SIGTERM and SIGHUP make process_may_continue fail, so that scratch files get removed.
 */
void process_catch_interrupts(void);
bool process_may_continue(GError **error);

/*
 * Starts a program in a process group of its own, which is killed when Flinch ends, even by SIGKILL. The
 * launcher must not set standard input.
 */
GSubprocess *process_start_in_group(GSubprocessLauncher *launcher, const char *const *argv, GError **error);

/* Ends the whole group, and releases the process. */
void process_end(GSubprocess *process);

bool process_has_ended(GSubprocess *process);

/* Runs a program to its end and returns its output. If it fails, the error holds what it said. */
GBytes *process_run(const char *const *argv, const char *folder, char **environment, GBytes *input,
                    GError **error);
