/* Erasing a rater at their own wish. */
#pragma once

#include "study/study.h"

/* Erases all that is known of the rater, and counts them. It commits, and cannot be undone. */
bool withdrawal_commit(Db *db, int study_id, int rater_id, GError **error);

/* The same for a developer's response to the survey. */
bool withdrawal_commit_response(Db *db, int study_id, const char *code, GError **error);

/* Adds a sentence for the report, if anyone has withdrawn. */
bool withdrawal_note(Db *db, const Study *study, GStrvBuilder *notes, GError **error);
