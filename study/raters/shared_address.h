/*
 * Many raters can start from one IP address: a class in one room, or a script that never answers. Until they
 * answer, the two look the same.
 */
#pragma once

#include "study/raters/rater.h"

#define MOST_SILENT_RATERS 5000 /* raters without an answer whom a study keeps for good */

/*
 * Marks a rater who was not the first from their address. Their list still counts when items are balanced.
 * But until they answer, it can make the study full only for newcomers from the same address.
 */
bool shared_address_mark(Db *db, const Rater *rater, GError **error);

/* Deletes raters who have given no answer within a day, except the first MOST_SILENT_RATERS of each study. */
bool shared_address_delete_silent(Db *db, GError **error);
