/* Storing answers: the first for a trial wins, and the last brings the code. */
#include "tests/study/studies.h"

#define assert_answers(participant, expected)                                                                \
	assert_rows(expected, "SELECT position, rating FROM answer WHERE rater_id = %d ORDER BY 1",              \
	            (participant)->rater->id)

/* Sends one answer, and returns how many trials its rater has answered afterwards. */
static int
send_answer(const Participant *participant, int position, int rating)
{
	Answer answer = { .token = participant->token, .position = position, .rating = rating };

	answers_record(test_db, &answer, 1);
	g_assert_no_error(answer.error);

	g_autoptr(Rater) rater = answer.rater;
	return rater->answered;
}

static void
test_first_wins(void)
{
	int id = new_open_study(3, "{}");
	g_autoptr(Participant) participant = new_started(id, REWARD_NONE);

	g_assert_cmpint(send_answer(participant, 1, 4), ==, 1);
	g_assert_cmpint(send_answer(participant, 1, 0), ==, 1);
	assert_answers(participant, "(1,4)");
	assert_tallies(id, "(0) (0) (1)");
	g_assert_true(sql_is_refused("cannot be changed", "UPDATE answer SET rating = 0 WHERE rater_id = %d",
	                             participant->rater->id));
}

static void
test_first_wins_within_a_batch(void)
{
	int id = new_open_study(3, "{}");
	g_autoptr(Participant) participant = new_started(id, REWARD_NONE);
	Answer batch[] = { { participant->token, .position = 1, .rating = 2 },
		               { participant->token, .position = 1, .rating = 3 } };

	answers_record(test_db, batch, G_N_ELEMENTS(batch));
	for (guint i = 0; i < G_N_ELEMENTS(batch); i++) {
		g_assert_no_error(batch[i].error);
		g_assert_cmpint(batch[i].rater->answered, ==, 1);
		rater_free(batch[i].rater);
	}
	assert_answers(participant, "(1,2)");
	assert_tallies(id, "(0) (0) (1)");
}

static void
test_only_the_current_trial(void)
{
	int id = new_open_study(2, "{}");
	g_autoptr(Participant) participant = new_consenting(id);

	g_assert_cmpint(send_answer(participant, 1, 1), ==, 0);
	g_assert_cmpint(try_start(participant, REWARD_NONE), ==, ADMISSION_GRANTED);
	g_assert_cmpint(send_answer(participant, 2, 1), ==, 0);
	answer_trials(participant, 2, 3);
	g_assert_cmpint(send_answer(participant, 3, 1), ==, 2);
	assert_answers(participant, "(1,3) (2,3)");
}

static void
test_last_brings_the_code(void)
{
	int id = new_open_study(2, "{}");
	g_autoptr(Participant) participant = new_started(id, REWARD_NONE);

	answer_trials(participant, 1, 0);
	g_assert_null(participant->rater->code);
	answer_trials(participant, 1, NOT_GIVEN);
	g_assert_null(participant->rater->item);
	g_assert_nonnull(participant->rater->code);
	assert_answers(participant, "(1,0) (2,)");
	assert_tallies(id, "(0) (1)");

	g_autofree char *code = g_strdup(participant->rater->code);
	send_answer(participant, 2, 4);
	participant_refresh(participant);
	g_assert_cmpstr(participant->rater->code, ==, code);
}

static void
test_bad_answer_fails_alone(void)
{
	int id = new_open_study(2, "{}");
	g_autoptr(Participant) bad = new_started(id, REWARD_NONE);
	g_autoptr(Participant) good = new_started(id, REWARD_NONE);
	Answer batch[] = { { bad->token, .position = 1, .rating = 4, .enlarged = 2 },
		               { good->token, .position = 1, .rating = 4, .viewport_width = 1366 } };

	answers_record(test_db, batch, G_N_ELEMENTS(batch));
	g_assert_nonnull(batch[0].error);
	g_assert_no_error(batch[1].error);
	assert_answers(bad, "");
	assert_rows("(4,1300)", "SELECT rating, viewport_width FROM answer WHERE rater_id = %d", good->rater->id);
	g_error_free(batch[0].error);
	rater_free(batch[1].rater);
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/answer/first-wins", test_first_wins);
	g_test_add_func("/answer/first-wins-within-a-batch", test_first_wins_within_a_batch);
	g_test_add_func("/answer/only-the-current-trial", test_only_the_current_trial);
	g_test_add_func("/answer/last-brings-the-code", test_last_brings_the_code);
	g_test_add_func("/answer/bad-answer-fails-alone", test_bad_answer_fails_alone);
	return run_with_database();
}
