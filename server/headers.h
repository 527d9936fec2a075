/* Reads the values of request headers. A header may be NULL, and so is the result if it has no such value. */
#pragma once

char *header_cookie(const char *cookie_header, const char *name);
const char *header_bearer_token(const char *authorization_header);
