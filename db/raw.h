/* The libpq connection of a Db, for code that needs more than statements, such as COPY. */
#pragma once

#include "db/db.h"

#include <libpq-fe.h>

PGconn *db_connection(Db *db);

/* Sets the error that a result reports or, given NULL, the connection. Returns false. */
bool db_fail(Db *db, const PGresult *result, GError **error);
