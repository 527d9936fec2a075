/* Puts the gate between each socket and Kore's parser. */
#include "server/api/api.h"
#include "server/gate.h"
#include "server/kore/kore.h"
#include "server/site.h"

enum {
	HEAD_TIMEOUT_MS = 10000,
	READS_PER_TURN = 64,
};

static int
stop_reading(struct connection *connection)
{
	connection->evt.flags &= ~KORE_EVENT_READ;
	return KORE_RESULT_OK;
}

static int
refuse(struct connection *connection, const Verdict *verdict)
{
	Response *error = api_error(verdict->refusal, verdict->reason, NULL);
	int size = g_bytes_get_size(error->body);
	g_autofree char *response =
	    g_strdup_printf("HTTP/1.1 %d %s\r\nconnection: close\r\ncontent-type: application/json\r\n"
	                    "content-length: %d\r\n\r\n%.*s",
	                    verdict->refusal, http_status_text(verdict->refusal), size, size,
	                    (const char *)g_bytes_get_data(error->body, NULL));

	response_free(error);
	connection->flags |= CONN_CLOSE_EMPTY;
	net_send_queue(connection, response, strlen(response));
	stop_reading(connection);
	return net_send_flush(connection);
}

static bool
owes_response(struct connection *connection)
{
	struct http_request *http;

	TAILQ_FOREACH(http, &connection->http_requests, olist) {
		if (http->status == 0)
			return true;
	}
	return false;
}

static int
read_head(struct connection *connection, size_t *bytes)
{
	struct netbuf *buffer = connection->rnb;

	if (!net_read(connection, bytes))
		return KORE_RESULT_ERROR;
	if (!(connection->evt.flags & KORE_EVENT_READ))
		return KORE_RESULT_OK;
	/* Kore would answer pipelined requests out of order, and queue responses without end for one who never
	 * reads. */
	if (owes_response(connection) || !TAILQ_EMPTY(&connection->send_queue))
		return KORE_RESULT_ERROR;

	if (buffer->s_off == 0) {
		connection->http_start = kore_time_ms();
		connection->http_timeout = HEAD_TIMEOUT_MS;
	}

	Verdict verdict = gate_inspect((char *)buffer->buf, buffer->s_off + *bytes, site()->signing_key);
	if (verdict.refusal != 0)
		return refuse(connection, &verdict);
	if (verdict.expects_continue) {
		static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";

		net_send_queue(connection, go_on, strlen(go_on));
	}
	/* The gate may have shortened what was there. */
	buffer->s_off = 0;
	*bytes = verdict.length;
	return KORE_RESULT_OK;
}

static int
read_body(struct connection *connection, size_t *bytes)
{
	static unsigned reads;
	const struct http_request *http = connection->rnb->extra;

	if (http != NULL && http->http_body_fd != -1) {
		/* An upload may take as long as it keeps coming, and lets other clients have a turn. */
		connection->http_start = kore_time_ms();
		if (++reads % READS_PER_TURN == 0) {
			kore_platform_event_all(connection->fd, connection);
			return stop_reading(connection);
		}
	}
	return net_read(connection, bytes);
}

static int
gated_read(struct connection *connection, size_t *bytes)
{
	if (connection->flags & CONN_CLOSE_EMPTY)
		return stop_reading(connection);
	return connection->rnb->cb == http_header_recv ? read_head(connection, bytes)
	                                               : read_body(connection, bytes);
}

void
flinch_connect(struct connection *connection)
{
	connection->proto = CONN_PROTO_HTTP;
	connection->read = gated_read;
	connection->http_timeout = 0; /* a connection that a browser opens ahead of need must not get a 408 */
	connection->idle_timer.length = http_keepalive_time * 1000;
	net_recv_queue(connection, GATE_LONGEST_HEAD, NETBUF_CALL_CB_ALWAYS, http_header_recv);
	kore_platform_event_all(connection->fd, connection);
}
