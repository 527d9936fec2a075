/* A study's answers as the analysis takes them, straight from the database. */
#pragma once

#include "analysis/ratings.h"
#include "study/study.h"

/* What the analysis reads from the study's ratings.csv, but for applications, attributes and `left_out`. */
Ratings *study_ratings(Db *db, const Study *study, GError **error);

/* The flags of the raters who count, as rater_flags_by_name() gives them. */
cJSON *study_flags(Db *db, const Study *study, GError **error);
