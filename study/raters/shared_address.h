/* Raters who come in numbers from one address: a class, or a script. Only their first answer tells which. */
#pragma once

#include "study/raters/rater.h"

#define MOST_SILENT_RATERS 5000 /* raters without an answer whom a study keeps for good */

/* From now on the rater's list steers the balance, but until they answer it takes a place only from those who
 * share their address. */
bool shared_address_mark(Db *db, const Rater *rater, GError **error);

/* Deletes raters who have given no answer within a day, but for the first MOST_SILENT_RATERS of each study.
 */
bool shared_address_delete_silent(Db *db, GError **error);
