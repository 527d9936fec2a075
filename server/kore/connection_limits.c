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

/* Downloads are large, and screenshots begin alike. */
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
	client->is_kept = false;
	if (client->download != NULL)
		count_readers(client->download, -1);
	g_clear_pointer(&client->download, g_bytes_unref);
}

static void
leave(struct connection *connection)
{
	limits_release(connection);
	g_queue_unlink(&clients, &limits_client(connection)->place);
	g_clear_pointer(&connection->hdlr_extra, g_free);
}

void
limits_add_client(struct connection *connection)
{
	if (readers == NULL)
		readers = g_hash_table_new(hash_middle, is_same);
	for (GList *place = clients.head, *next;
	     place != NULL && clients.length + SPARE_CONNECTIONS >= worker_max_connections; place = next) {
		next = place->next;
		if (!limits_client(place->data)->is_kept)
			kore_connection_disconnect(place->data);
	}

	Client *client = g_new0(Client, 1);
	client->place.data = connection;
	g_queue_push_tail_link(&clients, &client->place);
	connection->hdlr_extra = client;
	connection->disconnect = leave;
}

static void
free_memory(const struct connection *newcomer)
{
	for (GList *place = clients.head, *next; place != NULL && held_bytes > MOST_HELD_BYTES; place = next) {
		const Client *client = limits_client(place->data);

		next = place->next;
		if (place->data != newcomer && (client->download != NULL || client->form_size > USUAL_FORM_SIZE))
			kore_connection_disconnect(place->data);
	}
}

void
limits_note_request(struct connection *connection, size_t form_size)
{
	Client *client = limits_client(connection);

	g_queue_unlink(&clients, &client->place);
	g_queue_push_tail_link(&clients, &client->place);
	limits_release(connection);
	client->form_size = form_size;
	held_bytes += form_size;
	free_memory(connection);
}

void
limits_exempt(struct connection *connection)
{
	if (limits_client(connection) != NULL)
		limits_client(connection)->is_kept = true;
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
		free_memory(connection);
	}
	return g_bytes_ref(shared);
}
