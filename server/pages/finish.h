/* The last page: the completion code, the reward, and the link back to a panel. */
#pragma once

#include "server/request.h"
#include "study/raters/rater.h"

/* Without a token, the page shows only what is needed to get a panel's credit. */
Response *finished_page(const Request *request, const Rater *rater, const char *token, GError **error);
