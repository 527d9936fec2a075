/* Reads a session from a HAR file, as Chrome, Firefox and Safari export it. */
#pragma once

#include "lab/faults/replay/session.h"

bool har_read(const char *path, const char *name, GPtrArray *sessions, GError **error);
