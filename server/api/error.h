#pragma once

#include "base/problems.h"
#include "server/response.h"

/* { "error": { "code", "message" } }, with "problems" in it unless `problems` is NULL. */
Response *api_error(int status, const char *message, const Problems *problems);

/* Lists the problems of a "set" or a "table". NULL if the error is another, which the router then reports. */
Response *api_refuse_upload(const char *what, const Problems *problems, const GError *error);
