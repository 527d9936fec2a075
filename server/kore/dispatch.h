/* Carries requests from Kore's loop to the lanes, and responses back. */
#pragma once

#include "server/kore/kore.h"

void exchange_start(void);
void exchange_stop(void);

/* Finds out from its head whether an upload would be let in, and tells connection_decide_upload(). */
void exchange_ask_about_upload(struct http_request *http);
