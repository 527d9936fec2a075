#pragma once

#include "study/create.h"

/*
 * Adds the fault set at `path` to a draft, inside the caller's transaction; its study.json, consent.md and
 * instructions.md go over what the draft had. Returns the number of items added, or 0 with an error. All that
 * is wrong with the set is in `problems`, and in the error's text. `label` names the set in the log.
 */
int study_add_set(Db *db, const Study *study, const char *path, const char *label, Problems *problems,
                  GError **error);
