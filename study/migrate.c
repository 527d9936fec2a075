#include "study/migrate.h"

#include "base/embedded.h"

/* Applies the next migration, if there is one, in a transaction of its own. */
static bool
migrate_once(Db *db, GStrv names, bool *is_current, GError **error)
{
	g_autoptr(Transaction) transaction = db_begin(db, error);

	/* The lock makes programs that start together take turns. */
	if (transaction == NULL ||
	    !db_script(db,
	               "SELECT pg_advisory_xact_lock(hashtext('flinch migrations'));"
	               "CREATE TABLE IF NOT EXISTS migration ("
	               "  version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())",
	               error))
		return false;

	g_autoptr(Rows) rows = db_query(db, error, "SELECT max(version) FROM migration");
	if (rows == NULL)
		return false;

	guint version = rows_int(rows, 0, 0);
	guint known = g_strv_length(names);
	if (version > known)
		return error_set(
		    error, ERROR_CONFLICT,
		    "The database has schema version %u, and this Flinch knows only %u. Use a newer Flinch.", version,
		    known);

	*is_current = version == known;
	if (*is_current)
		return true;

	g_autofree char *path = g_strconcat("migrations/", names[version], NULL);
	return db_script(db, embedded_text(path), error) &&
	       db_run(db, error, "INSERT INTO migration (version) VALUES ($1)", db_int(version + 1)) &&
	       db_commit(transaction, error);
}

bool
migrate(Db *db, GError **error)
{
	g_auto(GStrv) names = embedded_list("migrations");

	for (bool is_current = false; !is_current;) {
		if (!migrate_once(db, names, &is_current, error))
			return false;
	}
	return true;
}
