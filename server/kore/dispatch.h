/* Carries requests from Kore's loop to the queues, and responses back. */
#pragma once

#include "server/kore/kore.h"

void dispatch_start(void);
void dispatch_stop(void);

/* Finds out from its head whether an upload would be let in, and tells connection_decide_upload(). */
void dispatch_ask_about_upload(struct http_request *http);
