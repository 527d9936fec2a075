/*
 * Sorts items into families. Items that share a label are relatives, and so are their relatives' relatives.
 * Items are numbers that count up from 0.
 */
#pragma once

#include <glib.h>

typedef struct Families Families;

Families *families_new(void);
void families_free(Families *families);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Families, families_free)

/* Labels of one kind match in any letter case. One that is NULL or empty does nothing. */
void families_relate(Families *families, guint item, const char *kind, const char *label);

/* The same for the name of one of the family's items. As with all items' names, its letter case counts. */
void families_relate_to(Families *families, guint item, const char *name);

/* The lowest number in the item's family. */
guint families_first(Families *families, guint item);
