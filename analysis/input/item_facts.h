/* Gathers what a table's rows say about their items: origin, application and attributes. */
#pragma once

#include "analysis/ratings.h"
#include "base/table/table.h"

typedef struct ItemFacts ItemFacts;

/* `attributes` holds the columns (int) that may be attributes. The table must outlive the result. */
ItemFacts *item_facts_new(const Table *table, int origin, int application, const GArray *attributes);
void item_facts_free(ItemFacts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ItemFacts, item_facts_free)

/*
 * Returns the item's number; new names count up from 0. An origin or application that differs from an earlier
 * row's is a problem. Any other column that differs describes answers, and is no attribute.
 */
guint item_facts_add(ItemFacts *facts, guint row, const char *item, Problems *problems);

/* A builder that knows the items by the same numbers. The columns that are no attributes go to `unused`. */
RatingsBuilder *item_facts_to_builder(ItemFacts *facts, GStrvBuilder *unused, Problems *problems);
