/* The options that the commands which run a subject share. */
#pragma once

#include "cli/lab/output.h"
#include "lab/faults/replay/replay.h"

#define NOT_GIVEN G_MININT /* of an option that takes a whole number */

/* --json, --only, --sessions and --state. */
const GOptionEntry *subject_options(void);

/* Reads the subject, with the sessions of --sessions in place of its own. `out` may be NULL. */
Subject *subject_from_options(const char *path, const char *out, GError **error);

Replay *replay_from_options(const Subject *subject, GError **error);

bool check_count(const char *option, int count, int least, GError **error);

/* A command that replays sessions again and again needs --out, and a state of its own for each session. */
bool check_seeding(const char *out, const CommandSyntax *syntax, GError **error);

/* Prints the result of templates/lab/NAME.txt. Takes over the JSON; NULL gives false. `table` may be NULL. */
bool print_subject_result(const char *name, cJSON *json, const ResultTable *table, GError **error);
