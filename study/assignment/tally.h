/* The running count of each item's ratings. */
#pragma once

#include "db/db.h"

/* Adds `by` to the tally of every item that the rater has rated. The caller has locked the rater's row. */
bool tally_move(Db *db, int rater_id, int by, GError **error);
