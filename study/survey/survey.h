/* The responses to a study's developer survey. */
#pragma once

#include "study/study.h"
#include "study/survey/survey_form.h"

#define MOST_RESPONSES 10000

/* Whether the study's state and settings let the survey take responses. */
bool survey_is_open(const Study *study);

/*
 * Stores a form that has no problems, and returns the respondent's code. The same answers again, with the
 * same `token` of the form, store nothing and give the same code. Without a token, that holds for an hour
 * and the same e-mail address. ERROR_CONFLICT if the survey is closed or full. Not within a transaction.
 */
char *survey_submit(Db *db, int study_id, const SurveyForm *form, const char *token, GError **error);

/* Fails unless a response to this study has the code. */
bool survey_check_code(Db *db, const Study *study, const char *code, GError **error);

/*
 * The responses with the `count` numbers from `first` on, each with what was said of the project and {
 * number, name, unit, levels, total, submitted_at, exclusion, follows }. `follows` names an earlier response
 * that came from the same form.
 */
cJSON *survey_list(Db *db, const Study *study, int first, int count, GError **error);

/* { responses, excluded, last_number } */
cJSON *survey_count(Db *db, const Study *study, GError **error);

/* An excluded response stays stored, and leaves the statistics. Both run in the caller's transaction. */
bool survey_exclude(Db *db, int study_id, int number, const char *reason, GError **error);
bool survey_include(Db *db, int study_id, int number, GError **error);
