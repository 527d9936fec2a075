/* /api/v1, by file. docs/api.md describes it. */
#pragma once

#include "server/routes.h"

/* error.c: { "error": { "code", "message" } }, and "problems" if there are any. */
Response *api_error(int status, const char *message, const Problems *problems);

/* upload.c; the console's upload box uses it too */
Handler set_put;

/* studies.c */
Handler api_studies_get;
