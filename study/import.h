#pragma once

#include "study/study.h"

/*
 * Makes a draft study from the fault set at `path`, inside the caller's transaction. Returns its id, or 0
 * with an error that lists all that is wrong with the set.
 */
int study_import(Db *db, const char *path, const char *name, GError **error);

bool study_check_name(const char *name, GError **error);
