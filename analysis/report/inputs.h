/* What a report is made from. It borrows everything, and only `results` is required. */
#pragma once

#include "analysis/results/results.h"

#define PICTURED_ITEMS 3 /* of the worst, and of the most disputed */

/* What raters saw of an item. The pages are the addresses of images, or NULL if too large to show. */
typedef struct {
	char *scenario, *current_page, *next_page;
} Picture;

typedef struct {
	const Results *results;
	const char *title;
	const char *const *notes; /* plain text for the top of the report, ending in NULL */
	const char *plan; /* of a simulated study: answers whether it is large enough, in place of estimates */
	const char *item_link;   /* an item's name links to this, followed by the name in URL encoding */
	const char *set_methods; /* how the faults were chosen, as the sets' method.txt tells it */
	GHashTable *pictures;    /* Picture, by the item's name */

	bool is_export;                    /* a study's ratings.csv lies beside the report */
	const char *const *unused_columns; /* of the table that was read */
} Report;
