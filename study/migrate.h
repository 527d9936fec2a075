#pragma once

#include "study/db.h"

/* Applies the files of migrations/ that the database has not seen. A newer schema than ours is refused. */
bool migrate(Db *db, GError **error);
