/* Saves and restores a whole database. PostgreSQL's catalogue says what there is, so no list needs keeping.
 */
#pragma once

#include "db/backup/bulk.h"
#include "db/backup/file.h"

typedef struct {
	int64_t studies, answers, accounts;
} Holdings;

/* All else that users would miss hangs on a study or an account. */
bool holdings_count(Db *db, Holdings *holdings, GError **error);
bool holdings_are_empty(const Holdings *holdings);
/* "2 studies, 310 answers and 1 account" */
char *holdings_describe(const Holdings *holdings);

/* Writes every table as it stood at one moment, and holds nobody up. */
bool backup_save(const char *address, const char *path, Holdings *saved, GError **error);

typedef struct {
	bool may_replace;
	int own_connections; /* that the caller has to the database; any more belong to another program */
	Holdings restored;
	GPtrArray *left_out; /* gets the names of the backup's tables that are not Flinch's */
} Restore;

/* One transaction, into a database that has been migrated: a failure or a kill changes nothing. */
bool backup_restore(const char *address, const Backup *backup, Restore *restore, GError **error);
