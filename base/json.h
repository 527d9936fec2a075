/* cJSON, with automatic cleanup. */
#pragma once

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* The member of that exact name, or NULL. */
static inline cJSON *
json_get(const cJSON *object, const char *name)
{
	return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* The member's text, or NULL if it is absent or no string. */
static inline const char *
json_text(const cJSON *object, const char *name)
{
	return cJSON_GetStringValue(json_get(object, name));
}
