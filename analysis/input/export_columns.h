/* The columns that an export's ratings.csv starts with. The items' attributes follow them. */
#pragma once

#include <glib.h>

/* In their order, ending in NULL. */
extern const char *const EXPORT_COLUMNS[];

/* Only in the export of a study that has groups of raters. */
#define RATER_GROUP_COLUMN "rater_group"

/*
 * A column for each attribute, of which no two may be spellings of one name. It is the attribute's name or,
 * if a reader would take that for a fixed column, the name with "item_" in front as often as it takes to be
 * new.
 */
GStrv export_attribute_columns(const char *const *attributes);
