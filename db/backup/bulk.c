#include "db/backup/bulk.h"

#include "db/connection.h"

enum {
	CHUNK_BYTES = 1 << 16
};

Db *
bulk_connect(const char *address, GError **error)
{
	g_autoptr(Db) db = db_new(address, 0);

	return db_connect(db, error) && db_script(db, "SET enable_seqscan = on", error) ? g_steal_pointer(&db)
	                                                                                : NULL;
}

static bool
begin_copy(Db *db, const char *table, const char *how, GError **error)
{
	char *name = PQescapeIdentifier(db_connection(db), table, strlen(table));
	if (name == NULL)
		return connection_fail(db_connection(db), NULL, error);

	g_autofree char *sql = g_strdup_printf("COPY %s %s", name, how);
	g_autoptr(Rows) result = PQexec(db_connection(db), sql);
	PQfreemem(name);
	return PQresultStatus(result) != PGRES_FATAL_ERROR || connection_fail(db_connection(db), result, error);
}

/* PostgreSQL reports a failed COPY only at its end. */
static bool
end_copy(Db *db, GError **error)
{
	g_autoptr(Rows) result = PQgetResult(db_connection(db));

	PQclear(PQgetResult(db_connection(db))); /* libpq takes no statement before this NULL is read */
	return PQresultStatus(result) == PGRES_COMMAND_OK || connection_fail(db_connection(db), result, error);
}

bool
bulk_read_table(Db *db, const char *table, BulkSink *sink, void *data, GError **error)
{
	char *row;

	if (!begin_copy(db, table, "TO STDOUT (FORMAT binary)", error))
		return false;
	for (int size; (size = PQgetCopyData(db_connection(db), &row, false)) > 0;) {
		bool is_taken = sink(data, row, size, error);

		PQfreemem(row);
		if (!is_taken)
			return false;
	}
	return end_copy(db, error);
}

bool
bulk_fill_table(Db *db, const char *table, const char *bytes, size_t size, GError **error)
{
	/* Without a volatile condition, PostgreSQL gathers 1,000 rows in memory, however large they are. */
	if (!begin_copy(db, table, "FROM STDIN (FORMAT binary) WHERE random() >= 0", error))
		return false;
	for (size_t sent = 0; sent < size; sent += CHUNK_BYTES) {
		if (PQputCopyData(db_connection(db), bytes + sent, MIN(size - sent, CHUNK_BYTES)) != 1)
			return connection_fail(db_connection(db), NULL, error);
	}
	return PQputCopyEnd(db_connection(db), NULL) == 1 ? end_copy(db, error)
	                                                  : connection_fail(db_connection(db), NULL, error);
}
