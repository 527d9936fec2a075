/* Ratings from a table: long, with a row for each rating, or wide, with a row for each item. */
#pragma once

#include "analysis/ratings.h"

/* All zero means the usual names, and a shape told from them. */
typedef struct {
	char *rater, *item, *rating, *origin, *application, *family, *rater_group; /* the columns' names */
	gboolean wide;
	GStrv attributes;        /* in a wide table, the columns of numbers that are no raters */
	bool exclude_unfinished; /* by the column "finished", which must then be there */
} RatingsLayout;

/* `name` is the file's, for messages. Columns that are of no use are named in `unused`, which may be NULL. */
Ratings *ratings_read(const char *name, GBytes *content, const RatingsLayout *layout, GStrv *unused,
                      GError **error);
