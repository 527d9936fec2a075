/* Which handler answers which address, and on which queue. */
#pragma once

#include "server/handler.h"

/* Sets the request's route and params. False if it set a response instead, because no route matches. */
bool routes_match(Request *request);

/* Reads the forms of a batch of requests for one route, and runs its `commit`. `db` is NULL on QUEUE_NONE. */
void routes_prepare(Request **requests, guint count, Db *db);

/* Then checks access and runs the handler, for each request. Always sets its response. */
void routes_handle(Request *request);
