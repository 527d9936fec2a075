/* Raters who come one after another, get their lists as real ones do, and may stop part of the way. */
#pragma once

#include "study/results/study_items.h"

typedef struct {
	GArray *list; /* as study/assignment/list.h gives it */
	guint answered;
} SimulatedRater;

/* An array of SimulatedRater. Those who drop out stop before any one of their trials, with equal chances. */
GArray *simulated_raters_new(const Study *study, guint count, double drop_out, GRand *random);

/* Who rates what, as a design for analysis/simulation.h. A rater's name is their number. */
Ratings *simulated_raters_design(const Study *study, const StudyItems *items, const GArray *raters,
                                 GError **error);

/* Stores the raters, and the ratings that were generated for their design. */
bool simulated_raters_store(Db *db, const Study *study, const StudyItems *items, const GArray *raters,
                            const Ratings *ratings, GError **error);
