/*
 * A study closes by itself at its settings close_at_raters and close_at_ratings. Raters whom the analysis
 * leaves out do not count.
 */
#pragma once

#include "study/study.h"

typedef enum {
	LIMIT_UNKNOWN, /* see the error */
	LIMIT_AHEAD,
	LIMIT_RATERS,
	LIMIT_RATINGS,
} Limit;

/* Which limit the study has reached, if any. Without limits, it asks nothing of the database. */
Limit limit_reached(Db *db, const Study *study, GError **error);

/* In the caller's transaction: closes an open or paused study that has reached a limit. */
bool limit_enforce(Db *db, int study_id, GError **error);

/* Fails if the study has reached a limit, and so cannot open. */
bool limit_check_ahead(Db *db, const Study *study, GError **error);
