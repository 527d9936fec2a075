/*
 * Limits how fast one network address may add rows to the database, or guess. Each server counts for itself,
 * in memory, under a keyed hash of the address. A server whose base URL is on loopback limits nothing.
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
	THROTTLE_PANEL_ID,
	THROTTLE_PASSWORD,
} Throttled;

/* Counts the request against its sender's allowance. Fails with ERROR_THROTTLED if none is left. */
bool throttle_take(Request *request, Throttled what, GError **error);

/* The same, but free if the sender has asked for this very subject before. */
bool throttle_take_once(Request *request, Throttled what, const char *subject, GError **error);

/* Whether the sender's address has asked for the same within the last hour. Ask before throttle_take(). */
bool throttle_is_crowd(const Request *request, Throttled what);

/* Notes that the rater is starting, and returns as a db_array those who lately did so from that address. */
GString *throttle_meet_neighbours(const Request *request, int rater_id);
