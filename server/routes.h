/* Which handler answers which address, and on which lane. */
#pragma once

#include "server/request.h"

/* Each lane has its own queue and threads, so that slow work never delays a rating. */
typedef enum {
	LANE_NONE, /* needs no database, and is answered on Kore's loop */
	LANE_PAGES,
	LANE_SCREENSHOTS,
	LANE_STARTS,
	LANE_ANSWERS,
	LANES,
} LaneName;

/* Returns NULL with an error, which becomes a status and a page. */
typedef Response *Handler(Request *request, GError **error);

/* Takes all the requests that were waiting, and sets the response of each. */
typedef void BatchHandler(Request **requests, guint count, Db *db);

struct Route {
	Method method;
	const char *pattern; /* a part such as ":study" matches any one part of the path */
	LaneName lane;
	Handler *handle;
	BatchHandler *handle_batch; /* instead, for a route that has its lane to itself */
};

/* Sets the request's route and params. False if it set a response instead, because no route matches. */
bool routes_match(Request *request);

/* Answers requests that share a route. `db` is NULL on LANE_NONE. */
void routes_handle(Request **requests, guint count, Db *db);
