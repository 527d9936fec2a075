/* Raters who come in numbers from one address: a class, or a script. Only their first answer tells which. */
#pragma once

#include "study/raters/rater.h"

#define CROWD_MOST_SILENT 5000 /* raters without an answer whom a study keeps for good */

/* From now on the rater's list steers the balance, but until they answer it takes a place only from those who
 * share their address. */
bool crowd_join(Db *db, const Rater *rater, GError **error);

/* Deletes raters who have given no answer within a day, but for the first CROWD_MOST_SILENT of each study. */
bool crowd_sweep(Db *db, GError **error);
