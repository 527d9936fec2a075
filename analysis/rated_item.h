/* An item, and the labels that sort it into groups: its origin, its application and its attributes. */
#pragma once

#include <glib.h>

/* Text that the data does not give is NULL, never empty. */
typedef struct {
	const char *name;
	const char *origin; /* any group name; "none" is a fault-free control */
	const char *application;
	const char **attributes; /* by the index of Ratings.attribute_names */
	guint family;            /* the index of the first of its relatives, which may be the item itself */
} RatedItem;

/* Of two spellings, either of which may be NULL. Not the first to come, since order must not matter. */
const char *item_label_preferred(const char *a, const char *b);

/* Gives texts that differ only in letter case one spelling. Any may be NULL. */
void labels_unify(const char **texts, guint count);

/* Makes "Wiki" and "wiki" one group, and takes the NA in an attribute of numbers for no value. */
void item_labels_tidy(RatedItem *items, guint count, guint attribute_count);
