#pragma once

#include "accounts/member.h"

bool study_check_name(const char *name, GError **error);

/*
 * Makes an empty draft with the default settings and texts, inside the caller's transaction. Without an
 * `owner`, it goes to the oldest account.
 */
Study *study_create(Db *db, const char *name, const Account *owner, GError **error);
