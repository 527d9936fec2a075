/*
 * Limits how fast one network address may add rows to the database. Each server counts for itself, in memory,
 * under a keyed hash of the address. A server whose base URL is on loopback limits nothing.
 */
#pragma once

#include "server/request.h"

#define THROTTLE_AT_ONCE 500
#define THROTTLE_PER_HOUR 300 /* after those */

/* Each has an allowance of its own. */
typedef enum {
	THROTTLE_CONSENT,
	THROTTLE_START,
	THROTTLE_SURVEY,
} Throttled;

/* Counts the request against its sender's allowance. Fails with ERROR_THROTTLED if none is left. */
bool throttle_take(Request *request, Throttled what, GError **error);

/* Whether the sender's address has asked for the same within the last hour. Ask before throttle_take(). */
bool throttle_is_crowd(const Request *request, Throttled what);
