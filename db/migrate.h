#pragma once

#include "db/db.h"

/* Our SQL needs this major version. */
#define OLDEST_POSTGRES 14

/* Makes other programs that change the schema wait until the caller's transaction ends. */
bool migration_lock(Db *db, GError **error);

/* Creates the table of applied migrations, unless it exists. */
bool migration_create_table(Db *db, GError **error);

/* The newest schema version that this program knows. */
int migration_count(void);

/* The statements that take a database to `version` from the one before, and record it. */
char *migration_script(int version);

/* Applies the files of migrations/ that the database has not seen. A newer schema than ours is refused. */
bool migrate(Db *db, GError **error);
