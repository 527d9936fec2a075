/* cJSON, with automatic cleanup and short forms of common calls. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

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

/* The member's value, or NaN if it is absent or no number. */
double json_number(const cJSON *object, const char *name);

bool json_is_true(const cJSON *object, const char *name);

/* One value and nothing after it. Otherwise NULL, and `line` tells where the text stops being JSON. */
cJSON *json_parse(const char *text, guint *line);

/* NULL gives null. */
cJSON *json_from_text(const char *text);

/* An array of the texts of a list that ends in NULL. No list gives an empty array. */
cJSON *json_from_texts(const char *const *texts);

void json_append_text(cJSON *array, const char *text);

/* Returns the new, empty object. */
cJSON *json_append_object(cJSON *array);

/* Indented, with a final line break, as for a file. */
GBytes *json_to_bytes(const cJSON *json);
