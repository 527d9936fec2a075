#include "server/kore/connection_limits.h"

#include "server/head_filter.h"

enum {
	MOST_HELD_BYTES = 256 << 20,
	SPARE_CONNECTIONS = 32, /* Kore accepts 16 at a time, and none at its limit */
	HASHED_BYTES = 64,
};

static GQueue clients;      /* their connections, by the time of the last request */
static GHashTable *readers; /* a download -> how many clients it is being sent to */
static size_t held_bytes;

/* Hashes a few bytes from the middle, because downloads are large and screenshots start with the same bytes.
 */
static guint
hash_middle(const void *download)
{
	size_t size = g_bytes_get_size((GBytes *)download);
	g_autoptr(GBytes) middle =
	    g_bytes_new_from_bytes((GBytes *)download, size / 2, MIN(size / 2, HASHED_BYTES));

	return g_bytes_hash(middle) ^ size;
}

static gboolean
is_same(const void *a, const void *b)
{
	return a == b || g_bytes_equal(a, b);
}

static void
count_readers(GBytes *download, int change)
{
	int before = GPOINTER_TO_INT(g_hash_table_lookup(readers, download));

	if (before == 0)
		held_bytes += g_bytes_get_size(download);
	if (before + change > 0) {
		g_hash_table_insert(readers, download, GINT_TO_POINTER(before + change));
	} else {
		g_hash_table_remove(readers, download);
		held_bytes -= g_bytes_get_size(download);
	}
}

Client *
limits_client(const struct connection *connection)
{
	return connection->hdlr_extra;
}

void
limits_release(struct connection *connection)
{
	Client *client = limits_client(connection);

	if (client == NULL)
		return;
	held_bytes -= client->form_size;
	client->form_size = 0;
	client->is_exempt = false;
	if (client->download != NULL)
		count_readers(client->download, -1);
	g_clear_pointer(&client->download, g_bytes_unref);
}

static void
remove_client(struct connection *connection)
{
	limits_release(connection);
	g_queue_unlink(&clients, &limits_client(connection)->link);
	g_clear_pointer(&connection->hdlr_extra, g_free);
}

void
limits_add_client(struct connection *connection)
{
	if (readers == NULL)
		readers = g_hash_table_new(hash_middle, is_same);
	for (GList *link = clients.head, *next;
	     link != NULL && clients.length + SPARE_CONNECTIONS >= worker_max_connections; link = next) {
		next = link->next;
		if (!limits_client(link->data)->is_exempt)
			kore_connection_disconnect(link->data);
	}

	Client *client = g_new0(Client, 1);
	client->link.data = connection;
	g_queue_push_tail_link(&clients, &client->link);
	connection->hdlr_extra = client;
	connection->disconnect = remove_client;
}

static void
drop_clients_over_memory_limit(const struct connection *current)
{
	for (GList *link = clients.head, *next; link != NULL && held_bytes > MOST_HELD_BYTES; link = next) {
		const Client *client = limits_client(link->data);

		next = link->next;
		if (link->data != current && (client->download != NULL || client->form_size > USUAL_FORM_SIZE))
			kore_connection_disconnect(link->data);
	}
}

void
limits_note_request(struct connection *connection, size_t form_size)
{
	Client *client = limits_client(connection);

	g_queue_unlink(&clients, &client->link);
	g_queue_push_tail_link(&clients, &client->link);
	limits_release(connection);
	client->form_size = form_size;
	held_bytes += form_size;
	drop_clients_over_memory_limit(connection);
}

void
limits_exempt(struct connection *connection)
{
	if (limits_client(connection) != NULL)
		limits_client(connection)->is_exempt = true;
}

GBytes *
limits_share_download(struct connection *connection, GBytes *download)
{
	Client *client = limits_client(connection);
	void *shared;

	if (!g_hash_table_lookup_extended(readers, download, &shared, NULL))
		shared = download;
	if (client != NULL) {
		client->download = g_bytes_ref(shared);
		count_readers(shared, 1);
		drop_clients_over_memory_limit(connection);
	}
	return g_bytes_ref(shared);
}
