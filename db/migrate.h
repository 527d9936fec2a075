#pragma once

#include "db/db.h"

/* Held until its transaction ends, this makes programs that change the schema take turns. */
#define MIGRATION_LOCK "SELECT pg_advisory_xact_lock(hashtext('flinch migrations'));"

#define MIGRATION_TABLE                                                                                      \
	"CREATE TABLE IF NOT EXISTS migration ("                                                                 \
	"  version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());"

/* Our SQL needs this major version. */
#define OLDEST_POSTGRES 14

/* The newest schema version that this program knows. */
int migration_count(void);

/* The statements that take a database to `version` from the one before, and record it. */
char *migration_script(int version);

/* Applies the files of migrations/ that the database has not seen. A newer schema than ours is refused. */
bool migrate(Db *db, GError **error);
