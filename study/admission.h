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

/* A newcomer's list by the study's design, in the order of its trials. Loads and lists are study/draw.h's. */
GArray *admission_draw(const Study *study, const guint *load, GRand *random);

/* A list as rater.items holds it. */
GString *admission_item_ids(const Study *study, const GArray *list);
