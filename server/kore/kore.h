/* Kore's headers, and the functions that Kore finds by the names in its configuration. */
#pragma once

#include <kore/kore.h>

#include <kore/hooks.h>
#include <kore/http.h>

void flinch_connect(struct connection *connection);
int flinch_handle(struct http_request *http);
void flinch_abandon(struct http_request *http);
