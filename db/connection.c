#include "db/connection.h"

#include <poll.h>
#include <sys/socket.h>

#define TIMEOUT_MARGIN_MS 5000 /* for PostgreSQL to report a statement's time-out itself */

/* The first two characters of the SQLSTATE tell a temporary failure from a bug in our statement. */
static ErrorCode
classify(const char *state)
{
	static const char *const temporary[] = { "08", "25", "40", "53", "55", "57", "58" };

	for (size_t i = 0; state != NULL && i < G_N_ELEMENTS(temporary); i++) {
		if (g_str_has_prefix(state, temporary[i]))
			return ERROR_UNAVAILABLE;
	}
	return state == NULL ? ERROR_UNAVAILABLE : ERROR_INTERNAL;
}

bool
connection_fail(const PGconn *connection, const PGresult *result, GError **error)
{
	/* The primary message alone: the detail can quote a participant's data. */
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
	g_autofree char *cause = g_strchomp(g_strdup(message != NULL ? message : PQerrorMessage(connection)));

	return error_set(error, classify(PQresultErrorField(result, PG_DIAG_SQLSTATE)), "PostgreSQL: %s", cause);
}

static Rows *
check_result(const PGconn *connection, PGresult *result, GError **error)
{
	ExecStatusType status = PQresultStatus(result);

	if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK)
		return result;
	connection_fail(connection, result, error);
	PQclear(result);
	return NULL;
}

/* libpq would wait for ever on a database that no longer answers. Shutting the socket makes it give up. */
static void
wait_for_reply(PGconn *connection, int statement_timeout_ms)
{
	struct pollfd socket = { .fd = PQsocket(connection), .events = POLLIN };

	while (statement_timeout_ms > 0 && PQisBusy(connection)) {
		if (poll(&socket, 1, statement_timeout_ms + TIMEOUT_MARGIN_MS) == 0)
			shutdown(socket.fd, SHUT_RDWR);
		if (!PQconsumeInput(connection))
			return;
	}
}

Rows *
connection_receive(PGconn *connection, bool is_sent, int statement_timeout_ms, GError **error)
{
	g_autoptr(Rows) rows = NULL;
	g_autoptr(GError) failure = NULL;

	if (!is_sent)
		return check_result(connection, NULL, error);
	for (PGresult *result;
	     wait_for_reply(connection, statement_timeout_ms), (result = PQgetResult(connection)) != NULL;) {
		PQclear(rows);
		rows = check_result(connection, result, failure == NULL ? &failure : NULL);
	}
	if (failure == NULL && rows != NULL && PQstatus(connection) == CONNECTION_OK)
		return g_steal_pointer(&rows);
	if (failure == NULL)
		return check_result(connection, NULL, error);
	g_propagate_error(error, g_steal_pointer(&failure));
	return NULL;
}

bool
connection_is_alive(const PGconn *connection)
{
	/* An idle connection has something to read only if PostgreSQL is closing it. */
	struct pollfd socket = { .fd = PQsocket(connection), .events = POLLIN };

	return PQstatus(connection) == CONNECTION_OK && poll(&socket, 1, 0) == 0;
}

/* libpq would print PostgreSQL's shutdown notice once for each connection. The failed request reports it. */
static void
ignore_notice(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *message)
{
}

PGconn *
connection_open(const char *address)
{
	const char *keys[] = { "connect_timeout",
		                   "keepalives_idle",
		                   "tcp_user_timeout",
		                   "fallback_application_name",
		                   "dbname",
		                   "client_encoding",
		                   NULL };
	const char *values[] = { "5", "30", "60000", "flinch", address, "UTF8", NULL };
	PGconn *connection = PQconnectdbParams(keys, values, true);

	PQsetNoticeProcessor(connection, ignore_notice, NULL);
	return connection;
}
