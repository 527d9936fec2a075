/*
 * Bounds what slow and silent clients can hold. When connections or memory run short, the client whose last
 * request is the oldest is dropped, so that there is always room for a newcomer.
 */
#pragma once

#include "server/kore/kore.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
	CLIENT_SPEAKING,
	CLIENT_ANNOUNCED_UPLOAD,
	CLIENT_AWAITING_CONTINUE, /* to send that upload */
	CLIENT_REFUSED,
} ClientState;

typedef struct {
	GList place;
	ClientState state;
	bool expects_continue;
	bool is_kept;
	size_t form_size;
	GBytes *download;
} Client;

void limits_add_client(struct connection *connection);

/* NULL once the connection is closing. */
Client *limits_client(const struct connection *connection);

/* A request has arrived, whose body Kore will keep in memory. */
void limits_note_request(struct connection *connection, size_t form_size);

/* Spares a researcher's upload or download, which is old by nature, until limits_release(). */
void limits_exempt(struct connection *connection);

/* Returns a reference to the same bytes, in the one copy that all their readers share until limits_release().
 */
GBytes *limits_share_download(struct connection *connection, GBytes *download);

/* The client's form and download no longer take memory. */
void limits_release(struct connection *connection);
