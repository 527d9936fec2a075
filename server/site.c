#include "server/site.h"

#include <glib.h>

const Site *
site(void)
{
	static Site settings;
	static size_t is_read;

	if (g_once_init_enter(&is_read)) {
		settings.database = g_strdup(g_getenv(SITE_DATABASE));
		settings.base_url = g_strdup(g_getenv(SITE_BASE_URL));
		settings.is_https = g_str_has_prefix(settings.base_url, "https:");
		settings.signing_key = g_strdup(g_getenv(SITE_SIGNING_KEY));
		settings.spool = g_strdup(g_getenv(SITE_SPOOL));
		g_once_init_leave(&is_read, 1);
	}
	return &settings;
}
