/* The columns that an export's ratings.csv starts with. The items' attributes follow them. */
#pragma once

#include <glib.h>

/* In their order, ending in NULL. */
extern const char *const EXPORT_COLUMNS[];

/* The column for an attribute: its name, with "item_" in front where a reader would take it for one of those.
 */
char *export_attribute_column(const char *attribute);
