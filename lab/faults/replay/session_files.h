/* Reads a subject's sessions from its HAR files and access logs. */
#pragma once

#include "lab/faults/replay/session.h"

/* The Session of each HAR file and those of each access log, in order. */
GPtrArray *sessions_read(char **files, GError **error);
