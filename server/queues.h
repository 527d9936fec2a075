/* The threads that run handlers, each with a database connection of its own. */
#pragma once

#include "server/routes.h"

/* Returns a descriptor that becomes readable when requests have been answered. Call it after Kore's fork. */
int lanes_start(void);

/* Lets the threads finish what they have, and joins them. */
void lanes_stop(void);

/* Queues a request that has a route. One that is refused stays the caller's. */
bool lanes_submit(Request *request, GError **error);

/* Hands each answered request to `take`. */
void lanes_collect(void (*take)(Request *request));
