/* Puts the gate between each socket and Kore's parser. */
#pragma once

#include "server/kore/kore.h"
#include "server/response.h"

/* Lets a waiting upload come in or, given a refusal, sends that and ends the connection. */
void connection_decide_upload(struct connection *connection, const Response *refusal);
