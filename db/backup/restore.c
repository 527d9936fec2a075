/*
 * A backup holds rows and no SQL. Our own migrations build the schema that it was made from, and after the
 * rows are in, the later ones bring it up to date.
 */
#include "db/backup/backup.h"
#include "db/migrate.h"

enum {
	DEPARTURE_POLLS = 20,
	DEPARTURE_POLL_US = 100000,
};

/* What the schema holds, but for extensions and for the parts of other objects. */
#define OBJECTS                                                                                              \
	"SELECT type, identity FROM pg_depend held, pg_identify_object(classid, objid, 0)"                       \
	" WHERE refclassid = 'pg_namespace'::regclass AND refobjid = quote_ident(current_schema)::regnamespace"  \
	" AND type NOT IN ('extension', 'default acl') AND NOT EXISTS (SELECT FROM pg_depend part"               \
	"  WHERE (part.classid, part.objid, part.objsubid) = (held.classid, held.objid, 0)"                      \
	"  AND part.deptype IN ('e', 'i'))"

#define TABLES "pg_tables WHERE schemaname = current_schema"

#define FOREIGN_KEYS                                                                                         \
	"pg_constraint WHERE contype = 'f' AND connamespace = quote_ident(current_schema)::regnamespace"

/* The statements that a query writes, as one script. */
#define SCRIPT(statements) "SELECT coalesce(string_agg(sql, ';'), '') FROM (" statements ") script (sql)"

static bool
run_script_from(Db *db, const char *query, GError **error)
{
	g_autoptr(Rows) script = db_script_rows(db, query, error);

	return script != NULL && db_script(db, rows_text(script, 0, 0), error);
}

/* A running server would go on from what it remembers. A program that has just ended gets time to leave. */
static bool
check_alone(Db *db, const Restore *restore, GError **error)
{
	for (int poll = 0; poll < DEPARTURE_POLLS; poll++) {
		g_autoptr(Rows) others = db_script_rows(
		    db,
		    "SELECT pg_stat_clear_snapshot(); SELECT FROM pg_stat_activity"
		    " WHERE datname = current_database() AND pid <> pg_backend_pid() AND (application_name = 'flinch'"
		    "  OR usename = session_user AND backend_type = 'client backend')",
		    error);

		if (others == NULL)
			return false;
		if (rows_count(others) <= restore->own_connections)
			return true;
		g_usleep(DEPARTURE_POLL_US);
	}
	return error_set(
	    error, ERROR_CONFLICT,
	    "Another program is using the database. Stop every \"flinch serve\" on it, and try again.");
}

static bool
check_vacant(Db *db, GError **error)
{
	Contents present;

	if (!contents_count(db, &present, error))
		return false;

	g_autofree char *description = contents_describe(&present);
	return contents_are_empty(&present) ||
	       error_set(
	           error, ERROR_CONFLICT,
	           "The database holds %s already. Restore to another --data or --database, or add --replace to "
	           "delete them.",
	           description);
}

static bool
clear(Db *db, GError **error)
{
	return db_script(db, "LOCK migration; CREATE TEMPORARY TABLE dropped AS " OBJECTS, error) &&
	       run_script_from(
	           db, SCRIPT("SELECT format('DROP %s IF EXISTS %s CASCADE', type, identity) FROM dropped"),
	           error) &&
	       db_script(db, MIGRATION_TABLE, error);
}

/* What the migrations have not made anew was not theirs, and so not ours to drop. */
static bool
check_nothing_foreign_dropped(Db *db, GError **error)
{
	g_autoptr(Rows) lost = db_script_rows(db, "TABLE dropped EXCEPT " OBJECTS " ORDER BY 1, 2", error);

	return lost != NULL &&
	       (rows_count(lost) == 0 ||
	        error_set(
	            error, ERROR_CONFLICT,
	            "The %s %s is not Flinch's, and would be lost. Move it to another schema, or restore to an "
	            "empty database.",
	            rows_text(lost, 0, 0), rows_text(lost, 0, 1)));
}

static bool
apply_migrations(Db *db, int first, int last, GError **error)
{
	for (int version = first; version <= last; version++) {
		g_autofree char *script = migration_script(version);

		if (!db_script(db, script, error))
			return false;
	}
	return true;
}

static bool
fill_tables(Db *db, const Backup *backup, Restore *restore, GError **error)
{
	g_autoptr(cJSON) ours =
	    rows_into_json(db_script_rows(db, "SELECT json_object_agg(tablename, 0) FROM " TABLES, error));
	const char *rows = backup->rows;
	const cJSON *table;

	if (ours == NULL)
		return false;
	cJSON_ArrayForEach(table, json_get(backup->manifest, "tables")) {
		size_t size = table->valuedouble;

		if (json_get(ours, table->string) == NULL)
			g_ptr_array_add(restore->left_out, table->string);
		else if (!bulk_fill_table(db, table->string, rows, size, error))
			return false;
		rows += size;
	}
	return true;
}

static bool
set_sequences(Db *db, const Backup *backup, GError **error)
{
	const cJSON *sequence;

	cJSON_ArrayForEach(sequence, json_get(backup->manifest, "sequences")) {
		if (!db_run(db, error, "SELECT setval(to_regclass(quote_ident($1)), $2)", db_text(sequence->string),
		            db_text(sequence->valuestring)))
			return false;
	}
	return true;
}

/* Triggers judge changes, which these are not. Foreign keys are checked at the end, so any order will do. */
static bool
load(Db *db, const Backup *backup, Restore *restore, GError **error)
{
	static const char loosen[] = SCRIPT(
	    "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) FROM " FOREIGN_KEYS
	    " UNION ALL"
	    " SELECT format('TRUNCATE %1$I CASCADE; ALTER TABLE %1$I DISABLE TRIGGER USER', tablename) FROM " TABLES);
	static const char tighten[] = SCRIPT(
	    "SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,"
	    "  pg_get_constraintdef(oid)) FROM " FOREIGN_KEYS " UNION ALL"
	    " SELECT format('ALTER TABLE %1$I ENABLE TRIGGER USER; ANALYZE %1$I', tablename) FROM " TABLES);
	g_autoptr(Rows) afterwards = db_script_rows(db, tighten, error);

	return afterwards != NULL && run_script_from(db, loosen, error) &&
	       fill_tables(db, backup, restore, error) && set_sequences(db, backup, error) &&
	       db_script(db, rows_text(afterwards, 0, 0), error);
}

bool
backup_restore(const char *address, const Backup *backup, Restore *restore, GError **error)
{
	g_autoptr(Db) db = bulk_connect(address, error);

	return db != NULL && db_script(db, "BEGIN ISOLATION LEVEL READ COMMITTED;" MIGRATION_LOCK, error) &&
	       check_alone(db, restore, error) && (restore->may_replace || check_vacant(db, error)) &&
	       clear(db, error) && apply_migrations(db, 1, backup->schema, error) &&
	       load(db, backup, restore, error) &&
	       apply_migrations(db, backup->schema + 1, migration_count(), error) &&
	       check_nothing_foreign_dropped(db, error) && contents_count(db, &restore->restored, error) &&
	       db_script(db, "COMMIT", error);
}
