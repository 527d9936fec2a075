#include "study/backup/bulk.h"

#include <libpq-fe.h>

enum {
	COPY_PIECE = 1 << 16
};

static bool
fail(Bulk *bulk, const PGresult *result, GError **error)
{
	/* The primary message alone: the detail can quote a participant's data. */
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
	g_autofree char *cause = g_strchomp(g_strdup(message != NULL ? message : PQerrorMessage(bulk)));

	return error_set(error, ERROR_UNAVAILABLE, "PostgreSQL: %s", cause);
}

static Rows *
checked(Bulk *bulk, PGresult *result, GError **error)
{
	if (PQresultStatus(result) != PGRES_FATAL_ERROR)
		return result;
	fail(bulk, result, error);
	PQclear(result);
	return NULL;
}

Bulk *
bulk_connect(const char *address, GError **error)
{
	const char *keys[] = { "connect_timeout", "fallback_application_name", "dbname", "client_encoding",
		                   NULL };
	const char *values[] = { "5", "flinch", address, "UTF8", NULL };
	g_autoptr(Bulk) bulk = PQconnectdbParams(keys, values, true);

	if (PQstatus(bulk) != CONNECTION_OK) {
		fail(bulk, NULL, error);
		return NULL;
	}
	return bulk_run(bulk,
	                "SET statement_timeout = 0; SET client_min_messages = error; SET TimeZone = 'UTC';"
	                "SET synchronous_commit = on",
	                error)
	           ? g_steal_pointer(&bulk)
	           : NULL;
}

void
bulk_close(Bulk *bulk)
{
	PQfinish(bulk);
}

Rows *
bulk_query(Bulk *bulk, const char *sql, GError **error)
{
	return checked(bulk, PQexec(bulk, sql), error);
}

bool
bulk_run(Bulk *bulk, const char *sql, GError **error)
{
	return rows_discard(bulk_query(bulk, sql, error));
}

static bool
begin_copy(Bulk *bulk, const char *table, const char *how, GError **error)
{
	char *name = PQescapeIdentifier(bulk, table, strlen(table));
	if (name == NULL)
		return fail(bulk, NULL, error);

	g_autofree char *sql = g_strdup_printf("COPY %s %s", name, how);
	PQfreemem(name);
	return bulk_run(bulk, sql, error);
}

/* Only here does it show whether all of the rows went through. */
static bool
end_copy(Bulk *bulk, GError **error)
{
	g_autoptr(Rows) result = PQgetResult(bulk);

	return PQresultStatus(result) == PGRES_COMMAND_OK || fail(bulk, result, error);
}

bool
bulk_read_table(Bulk *bulk, const char *table, BulkSink *sink, void *data, GError **error)
{
	char *row;

	if (!begin_copy(bulk, table, "TO STDOUT (FORMAT binary)", error))
		return false;
	for (int size; (size = PQgetCopyData(bulk, &row, false)) > 0;) {
		bool is_taken = sink(data, row, size, error);

		PQfreemem(row);
		if (!is_taken)
			return false;
	}
	return end_copy(bulk, error);
}

bool
bulk_fill_table(Bulk *bulk, const char *table, const char *bytes, size_t size, GError **error)
{
	/* Without a volatile condition, PostgreSQL gathers 1,000 rows in memory, however large they are. */
	if (!begin_copy(bulk, table, "FROM STDIN (FORMAT binary) WHERE random() >= 0", error))
		return false;
	for (size_t sent = 0; sent < size; sent += COPY_PIECE) {
		if (PQputCopyData(bulk, bytes + sent, MIN(size - sent, COPY_PIECE)) != 1)
			return fail(bulk, NULL, error);
	}
	return PQputCopyEnd(bulk, NULL) == 1 ? end_copy(bulk, error) : fail(bulk, NULL, error);
}

bool
bulk_set_sequence(Bulk *bulk, const char *sequence, const char *value, GError **error)
{
	return rows_discard(checked(bulk,
	                            PQexecParams(bulk, "SELECT setval(to_regclass(quote_ident($1)), $2)", 2, NULL,
	                                         (const char *[]){ sequence, value }, NULL, NULL, 0),
	                            error));
}
