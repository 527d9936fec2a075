/* Excluding a rater or a survey response from the results, and including it again. */
#pragma once

#include "study/study.h"

#define LONGEST_REASON 500 /* characters */

/* What differs between raters and survey responses. */
typedef struct {
	const char *noun; /* for the activity log */
	/* Returns one row with the columns id, name and exclusion, or fails. */
	Rows *(*find)(Db *db, const Study *study, int number, GError **error);
	/* `reason` is NULL to include. `was_excluded` and a reason together mean that only the reason changes. */
	bool (*store)(Db *db, int id, bool was_excluded, const char *reason, GError **error);
} ExclusionTarget;

/* Both run in the caller's transaction, and a repeat changes nothing. A missing or long reason is refused. */
bool exclusion_add(Db *db, const ExclusionTarget *target, int study_id, int number, const char *reason,
                   GError **error);
bool exclusion_remove(Db *db, const ExclusionTarget *target, int study_id, int number, GError **error);
