/* Finds out who sent a request and whether its route allows them, before any handler runs. */
#pragma once

#include "server/handler.h"

#define SESSION_COOKIE "flinch_session"
#define CONSOLE_PATH "/admin"

/* The API accepts only bearer tokens, and the console only cookies. */
bool request_is_for_api(const Request *request);
bool request_is_for_console(const Request *request);

/* Sets the request's account, and its study and role if the route names a study. */
bool access_check(Request *request, GError **error);

/* The token that a form must send back, derived from the session cookie. Before sign-in, that cookie is just
 * random.
 */
char *csrf_token(const char *session);
