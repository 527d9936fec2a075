#pragma once

#include "base/problems.h"
#include "server/response.h"

/* { "error": { "code", "message" } }, with "problems" in it unless `problems` is NULL. */
Response *api_error(int status, const char *message, const Problems *problems);
