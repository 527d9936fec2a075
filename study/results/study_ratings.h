/* A study's answers as the analysis takes them, straight from the database. */
#pragma once

#include "analysis/ratings.h"
#include "analysis/survey.h"
#include "study/study.h"

/* These two give what `flinch analyze` reads from the export's ratings.csv and survey.csv. */
Ratings *study_ratings(Db *db, const Study *study, GError **error);
Survey *study_survey(Db *db, const Study *study, GError **error);

/* The flags of the raters who count, as rater_flags_by_name() gives them. */
cJSON *study_flags(Db *db, const Study *study, GError **error);

/* Each survey response by number: respondent, is_excluded, and the levels' amounts with spaces between. */
Rows *study_survey_amounts(Db *db, const Study *study, GError **error);
