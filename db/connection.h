/* The libpq calls under a Db: connecting, waiting for a result, and turning a failure into an error. */
#pragma once

#include "base/error.h"
#include "db/rows.h"

#include <libpq-fe.h>

/* Makes one try. PQstatus() tells whether it succeeded. */
PGconn *connection_open(const char *address);

/* For a connection that is between statements, or NULL. It does not wait for the server. */
bool connection_is_alive(const PGconn *connection);

/*
 * The last result of what was sent, or its first failure: a commit can fail after its statement has returned
 * rows. `is_sent` is what the PQsend function returned. A `statement_timeout_ms` of 0 waits for ever.
 */
Rows *connection_receive(PGconn *connection, bool is_sent, int statement_timeout_ms, GError **error);

/* Sets the error that a result reports or, given NULL, the connection. Returns false. */
bool connection_fail(const PGconn *connection, const PGresult *result, GError **error);
