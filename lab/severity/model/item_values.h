/* What a model may know of items: for each, an object from a column's name to a number or a word. */
#pragma once

#include "base/json.h"
#include "base/table/table.h"

typedef struct {
	GPtrArray
	    *items; /* cJSON, in the order of first appearance; each has "item", and null for an empty cell */
	GHashTable *by_name; /* to the same */
} ItemValues;

ItemValues *item_values_new(void);
void item_values_free(ItemValues *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ItemValues, item_values_free)

/* The item of that name, which is added if it is new. */
cJSON *item_values_get(ItemValues *values, const char *name);

/*
 * Takes the columns of a table that has the column item, over any of the same names. If `only` is NULL, it
 * takes all, and an item may have one row; otherwise those named, from each item's first row.
 */
void item_values_add_table(ItemValues *values, const Table *table, const char *const *only,
                           Problems *problems);

bool item_values_load(ItemValues *values, const char *path, const char *const *only, GError **error);

/* Whether the column says which item it is or where it comes from, rather than what it is like. */
bool item_column_is_label(const char *name);

/* Of a number or a word; NULL for no value. */
char *item_value_word(const cJSON *value);
