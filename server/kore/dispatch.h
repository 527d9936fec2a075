/* Carries requests from Kore's loop to the queues, and responses back. */
#pragma once

#include "server/kore/kore.h"
#include "server/response.h"

/* `refusal` is NULL if the upload may be read. */
typedef void UploadDecided(struct connection *connection, const Response *refusal);

void dispatch_start(UploadDecided *upload_decided);
void dispatch_stop(void);

/* Checks an upload's rights and size before its body is read. The result goes to `upload_decided`. */
void dispatch_ask_about_upload(struct http_request *http);
