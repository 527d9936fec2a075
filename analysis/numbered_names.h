/* Names that are numbered as they come, and sorted afterwards. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define UNUSED_NAME G_MAXUINT

typedef struct {
	GPtrArray *names;
	GHashTable *numbers; /* name -> its number + 1 */
} Names;

Names names_new(void);
void names_clear(Names *names);

/* New names count up from 0, and are copied into `text`. */
guint names_number(Names *names, GStringChunk *text, const char *name);

/* Each name's place in the sorted list of those in use, or UNUSED_NAME. A NULL `used` means all. */
guint *names_places(const Names *names, const bool *used, guint *used_count);

/* That list, ending in NULL. It borrows the names. */
const char **names_sorted(const Names *names, const guint *places, guint used_count);
