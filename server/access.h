/* Decides who is asking and whether the route lets them in, before any handler runs. */
#pragma once

#include "server/routes.h"

#define SESSION_COOKIE "flinch_session"
#define CONSOLE_PATH "/admin"

/* The API knows bearer tokens only, and the console cookies only. */
bool request_is_for_api(const Request *request);
bool request_is_for_console(const Request *request);

/* Sets the request's account, and its study and role if the route names a study. */
bool access_check(Request *request, GError **error);

/* What a form must send back, given the session cookie. Before sign-in, that cookie is a plain random token.
 */
char *csrf_token(const char *session);
