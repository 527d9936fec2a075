/*
 * Bounds what slow and silent clients can hold. When connections or memory run short, the client whose last
 * request is the oldest is dropped, so that a new client can always connect.
 */
#pragma once

#include "server/kore/kore.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
	CLIENT_ACTIVE,
	CLIENT_ANNOUNCED_UPLOAD,
	CLIENT_AWAITING_CONTINUE, /* to send that upload */
	CLIENT_REFUSED,
} ClientState;

typedef struct {
	GList link; /* in the list of clients, oldest request first */
	ClientState state;
	bool expects_continue;
	bool is_exempt;
	size_t form_size;
	GBytes *download;
} Client;

void limits_add_client(struct connection *connection);

/* NULL once the connection is closing. */
Client *limits_client(const struct connection *connection);

/* A request has arrived, whose body Kore will keep in memory. */
void limits_note_request(struct connection *connection, size_t form_size);

/* Until limits_release(), this client is not dropped. For a researcher's long upload or download. */
void limits_exempt(struct connection *connection);

/* Clients that download equal bytes share one copy, until limits_release(). Returns a reference to it.
 */
GBytes *limits_share_download(struct connection *connection, GBytes *download);

/* The client's form and download no longer take memory. */
void limits_release(struct connection *connection);
