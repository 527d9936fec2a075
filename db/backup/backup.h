/* Saves and restores a whole database. The list of tables comes from PostgreSQL's catalogue. */
#pragma once

#include "db/backup/bulk.h"
#include "db/backup/file.h"

typedef struct {
	int64_t studies, answers, accounts;
} Contents;

/* Everything else that users would miss belongs to a study or an account. */
bool contents_count(Db *db, Contents *contents, GError **error);
bool contents_are_empty(const Contents *contents);
/* "2 studies, 310 answers and 1 account" */
char *contents_describe(const Contents *contents);

/* Writes every table as it stood at one moment, without blocking raters or researchers. */
bool backup_save(const char *address, const char *path, Contents *saved, GError **error);

typedef struct {
	bool may_replace;
	int own_connections; /* that the caller has to the database; any more belong to another program */
	Contents restored;
	GPtrArray *left_out; /* gets the names of the backup's tables that are not Flinch's */
} Restore;

/* One transaction, into a database that has been migrated: a failure or a kill changes nothing. */
bool backup_restore(const char *address, const Backup *backup, Restore *restore, GError **error);
