/* A study's raters as its researchers see them, and their exclusion. */
#pragma once

#include "study/exclusion.h"

/*
 * The raters with the `count` numbers from `first` on, each { number, name, status, started_at, minutes,
 * trials, answered, skipped, mean, control_mean, median_seconds, checks_shown, checks_failed, flags,
 * exclusion }. `flagged` gets { number, name } of all the study's flagged raters, or NULL.
 */
cJSON *roster_read(Db *db, const Study *study, int first, int count, cJSON **flagged, GError **error);

/* { started, excluded, last_number } */
cJSON *roster_count(Db *db, const Study *study, GError **error);

/*
 * An excluded rater's ratings stay stored, and stop counting in assignment, limits and statistics. The rater
 * notices nothing, and may finish. Both run in the caller's transaction, and a repeat changes nothing.
 */
bool roster_exclude(Db *db, int study_id, int number, const char *reason, GError **error);
bool roster_include(Db *db, int study_id, int number, GError **error);
