/* Files that the user names. Each is saved whole or not at all. */
#pragma once

#include "base/error.h"

/* Whether both paths lead to one file. `a` may be NULL. */
bool file_is_same(const char *a, const char *b);

/* The path of the file `name` in the folder of `other`, or NULL if there is none. */
char *file_beside(const char *other, const char *name);

/* Fails if saving to `path` would replace the file `input`. Either may be NULL. */
bool file_protect_input(const char *path, const char *input, GError **error);

/* Writes into a folder that exists. */
bool file_write(const char *path, GBytes *content, GError **error);

/* Makes the folder first, if need be. A NULL path does nothing, as for an option that was not given. */
bool file_save(const char *path, GBytes *content, GError **error);
