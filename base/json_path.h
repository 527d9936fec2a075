/* Reads JSON by a path such as "origins.0.mean.value", and changes it in place. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

/* NULL if the path leads nowhere, or to null. */
cJSON *json_at(const cJSON *root, const char *path);

/* NaN if there is no number. */
double json_number_at(const cJSON *root, const char *path);

/* "" if there is no text. */
const char *json_text_at(const cJSON *root, const char *path);

/* Why the path leads to null, or NULL. */
const char *json_reason_at(const cJSON *root, const char *path);

/* The first element of a list whose member `name` has that text, or NULL. */
cJSON *json_find(const cJSON *list, const char *name, const char *text);

/* Adds or replaces a member, and takes over the value. NULL gives null. */
void json_set(cJSON *object, const char *name, cJSON *value);
void json_set_text(cJSON *object, const char *name, const char *text);

/* Appends a copy of `object` to the list, or an empty object for NULL, and returns it. */
cJSON *json_append_copy(cJSON *list, const cJSON *object);

/* Adds to a member's number, which starts at 0. */
void json_increase(cJSON *object, const char *name, double amount);
