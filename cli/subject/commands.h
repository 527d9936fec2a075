/* The commands that run a subject, and the options that they share. */
#pragma once

#include "cli/lab/output.h"
#include "lab/replay/replay.h"

CommandMain replay_main;

/* --json, --only, --sessions and --state. */
const GOptionEntry *subject_options(void);

/* Reads the subject, with the sessions of --sessions in place of its own. `out` may be NULL. */
Subject *subject_from_options(const char *path, const char *out, GError **error);

Replay *replay_from_options(const Subject *subject, GError **error);

/* Prints the result of templates/lab/NAME.txt. Takes over the JSON; NULL gives false. `table` may be NULL. */
bool subject_give(const char *name, cJSON *json, const ResultTable *table, GError **error);
