/* What a report is made from. It borrows everything, and only `results` is required. */
#pragma once

#include "analysis/results/results.h"

typedef struct {
	const Results *results;
	const char *title;
	const char *const *notes; /* plain text for the top of the report, ending in NULL */
	const char *item_link;    /* an item's name links to this, followed by the name in URL encoding */

	bool is_export;                    /* a study's ratings.csv lies beside the report */
	const char *const *unused_columns; /* of the table that was read */
} Report;
