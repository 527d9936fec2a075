#include "server/headers.h"

#include <glib.h>

char *
header_cookie(const char *cookie_header, const char *name)
{
	g_auto(GStrv) cookies = g_strsplit(cookie_header != NULL ? cookie_header : "", ";", -1);
	size_t length = strlen(name);

	for (char **cookie = cookies; *cookie != NULL; cookie++) {
		if (g_str_has_prefix(g_strstrip(*cookie), name) && (*cookie)[length] == '=')
			return g_strdup(*cookie + length + 1);
	}
	return NULL;
}

const char *
header_bearer_token(const char *authorization_header)
{
	static const char scheme[] = "Bearer ";

	if (authorization_header == NULL ||
	    g_ascii_strncasecmp(authorization_header, scheme, strlen(scheme)) != 0)
		return NULL;

	const char *token = authorization_header + strlen(scheme);
	return token + strspn(token, " ");
}
