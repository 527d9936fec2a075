/* The texts that sort items into groups: origins, applications and the values of attributes. */
#pragma once

#include "analysis/ratings.h"

/* Of two spellings, either of which may be NULL. Not the first to come, since order must not matter. */
const char *item_label_preferred(const char *a, const char *b);

/* Makes "Wiki" and "wiki" one group, and takes the NA in an attribute of numbers for no value. */
void item_labels_tidy(RatedItem *items, guint count, guint attribute_count);
