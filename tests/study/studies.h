/* Studies and participants for the tests of study/'s rules. Any error on the way fails the test. */
#pragma once

#include "study/assignment/admission.h"
#include "study/lifecycle.h"
#include "study/raters/answer.h"
#include "study/survey/survey.h"
#include "tests/support/database.h"

/* Both return the id of a new study of real faults, named item-1 and on. `settings` is JSON with ' for ". */
int new_draft(int items, const char *settings);
int new_open_study(int items, const char *settings);

/* study_configure(), with the changes written as above. */
bool configure(Db *db, int study_id, const char *changes, GError **error);

/* The study as it is now. */
Study *read_study(int study_id);

#define assert_state(study_id, expected)                                                                     \
	assert_rows("(" expected ")", "SELECT state FROM study WHERE id = %d", study_id)

/* Each item's count of ratings, lowest first. */
#define assert_tallies(study_id, expected)                                                                   \
	assert_rows(expected, "SELECT ratings FROM tally WHERE study_id = %d ORDER BY 1", study_id)

/* Makes it so many minutes since anyone in the study did anything. */
void pass_minutes(int study_id, int minutes);

typedef struct {
	char *token;
	Rater *rater; /* as of their last step */
} Participant;

void participant_free(Participant *participant);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Participant, participant_free)

/* Reads `rater` again. */
void participant_refresh(Participant *participant);

/* These three go as far as the consent, the first trial and the completion code. */
Participant *new_consenting(int study_id);
Participant *new_started(int study_id, Reward reward);
Participant *new_finished(int study_id, Reward reward, int rating);

/* A pilot at the first trial. */
Participant *new_pilot(int study_id);

Admission try_start(Participant *participant, Reward reward);

/* Answers the next so many trials, and settles the payment after each, as the pages do. */
void answer_trials(Participant *participant, int count, int rating);

/* Submits the survey with so many faults of level 4, and returns the code. `token` and `email` may be NULL.
 */
char *submit_survey(int study_id, const char *faults, const char *token, const char *email, GError **error);
