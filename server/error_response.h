/* Turns an error into JSON for the API, or into a page for a researcher or a participant. */
#pragma once

#include "server/request.h"

Response *error_response(const Request *request, const GError *error);
