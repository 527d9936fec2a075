/* What lies under a Db, for code that speaks more of PostgreSQL's protocol than statements. */
#pragma once

#include "db/db.h"

#include <libpq-fe.h>

PGconn *db_connection(Db *db);

/* Sets the error that a result reports or, given NULL, the connection. Returns false. */
bool db_fail(Db *db, const PGresult *result, GError **error);
