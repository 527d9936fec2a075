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
	LANE_CONSOLE,
	LANE_PASSWORDS,
	LANE_IMPORTS,
	LANE_EXPORTS,
	LANES,
} LaneName;

typedef enum {
	ACCESS_UNDECIDED, /* lets nobody in, so that no route is open by oversight */
	ACCESS_PUBLIC,
	ACCESS_GUEST,   /* anyone, but forms are checked and a session is recognised */
	ACCESS_ACCOUNT, /* any researcher */
	ACCESS_VIEWER,  /* any member of the study that the path names */
	ACCESS_OWNER,
} Access;

/* Returns NULL with an error, which becomes a status and a page. */
typedef Response *Handler(Request *request, GError **error);

/* Does the database's work for all the requests that were waiting, and leaves each its `outcome`. */
typedef void BatchHandler(Request **requests, guint count, Db *db);

struct Route {
	Method method;
	const char *pattern; /* ":name" matches one part of the path, and "*name" all the rest */
	Access access;
	LaneName lane;
	Handler *handle;
	BatchHandler *commit; /* runs before `handle`, for a route that has its lane to itself */
};

/* Sets the request's route and params. False if it set a response instead, because no route matches. */
bool routes_match(Request *request);

/* The two steps that answer requests of one route. `db` is NULL on LANE_NONE. */
void routes_prepare(Request **requests, guint count, Db *db);
void routes_handle(Request *request);
