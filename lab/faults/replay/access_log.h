/* Reads sessions from an access log in the common or combined format of Apache and nginx. */
#pragma once

#include "lab/faults/replay/session.h"

bool access_log_read(const char *path, const char *name, GPtrArray *sessions, GError **error);
