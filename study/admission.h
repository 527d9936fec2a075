/* Who may start, and which list they get. */
#pragma once

#include "study/rater.h"

typedef enum {
	ADMISSION_FAILED, /* see the error */
	ADMISSION_GRANTED,
	ADMISSION_CLOSED,
	ADMISSION_FULL, /* every item's ratings and live claims have reached the target */
} Admission;

/* What a newcomer would be told now. Changes nothing. */
Admission admission_check(Db *db, const Study *study, GError **error);

/* Gives the rater a list, unless they have one. Starts take turns, across all servers of a database. */
Admission admission_start(Db *db, const Rater *rater, GRand *random, GError **error);
