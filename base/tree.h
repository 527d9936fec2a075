/* Reads and builds JSON trees by path. A path is like "origins.0.mean.value". */
#pragma once

#include "base/json.h"

#include <stdbool.h>

/* NULL if the path leads nowhere, or to null. */
cJSON *tree_at(const cJSON *tree, const char *path);

/* NaN if there is no number. */
double tree_number(const cJSON *tree, const char *path);

/* "" if there is no text. */
const char *tree_text(const cJSON *tree, const char *path);

/* Why the path leads to null, or NULL. */
const char *tree_reason(const cJSON *tree, const char *path);

/* The first element of a list whose member `name` has that text, or NULL. */
cJSON *tree_find(const cJSON *list, const char *name, const char *text);

/* Adds or replaces a member, and takes over the value. NULL gives null. */
void tree_set(cJSON *object, const char *name, cJSON *value);
void tree_set_text(cJSON *object, const char *name, const char *text);

/* Appends a copy of `object` to the list, or an empty object for NULL, and returns it. */
cJSON *tree_append(cJSON *list, const cJSON *object);
