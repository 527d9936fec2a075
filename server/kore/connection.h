/* Reads and writes each socket for Kore, so that every request passes the head filter before Kore parses it.
 */
#pragma once

#include "server/kore/kore.h"
#include "server/response.h"

/* Lets a waiting upload come in or, given a refusal, sends that and ends the connection. */
void connection_decide_upload(struct connection *connection, const Response *refusal);
