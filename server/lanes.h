/* The threads that run handlers, each with a database connection of its own. */
#pragma once

#include "server/routes.h"

/* Returns a descriptor that becomes readable when requests have been answered. Call it after Kore's fork. */
int lanes_start(void);

/* Lets the threads finish what they have, and joins them. */
void lanes_stop(void);

/* Queues a request that has a route. False, and the request stays the caller's, if its lane is full. */
bool lanes_submit(Request *request);

/* Hands each answered request to `take`. */
void lanes_collect(void (*take)(Request *request));
