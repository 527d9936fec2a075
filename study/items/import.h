#pragma once

#include "study/study.h"

/*
 * Adds the fault set at `path` to a draft, inside the caller's transaction. The first set also brings its
 * settings and texts, where the draft still has the defaults. Returns the number of items, and in `outcome`
 * words such as "59 items, with consent.md"; or 0 with an error. All that is wrong with the set is in
 * `problems`, and in the error's text. Messages call the set `name`.
 */
int study_add_set(Db *db, const Study *study, const char *path, const char *name, Problems *problems,
                  char **outcome, GError **error);
