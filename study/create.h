#pragma once

#include "study/study.h"

bool study_check_name(const char *name, GError **error);

/*
 * Makes an empty draft with the default settings and texts, and no members, inside the caller's transaction.
 */
Study *study_create(Db *db, const char *name, GError **error);
