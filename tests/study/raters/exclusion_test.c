/* An excluded rater's answers stay stored, and stop counting. */
#include "study/raters/roster.h"
#include "tests/study/studies.h"

static void
test_moves_the_tallies_once(void)
{
	int id = new_open_study(2, "{}");
	g_autoptr(Participant) first = new_finished(id, REWARD_NONE, 1);

	participant_free(new_finished(id, REWARD_NONE, 2));
	for (int repeat = 0; repeat < 2; repeat++) {
		assert_commits(roster_exclude, id, 1, " Careless ");
		assert_tallies(id, "(1) (1)");
	}
	assert_rows("(1,Careless) (2,)", "SELECT number, exclusion FROM rater WHERE study_id = %d ORDER BY 1",
	            id);
	assert_rows("(2)", "SELECT count(*) FROM answer WHERE rater_id = %d", first->rater->id);
	for (int repeat = 0; repeat < 2; repeat++) {
		assert_commits(roster_include, id, 1);
		assert_tallies(id, "(2) (2)");
	}
}

static void
test_later_answers_count_only_after_inclusion(void)
{
	int id = new_open_study(3, "{}");
	g_autoptr(Participant) participant = new_started(id, REWARD_NONE);

	answer_trials(participant, 1, NOT_GIVEN);
	assert_commits(roster_exclude, id, 1, "Careless");
	answer_trials(participant, 2, 3);
	g_assert_nonnull(participant->rater->code);
	assert_tallies(id, "(0) (0) (0)");
	assert_commits(roster_include, id, 1);
	assert_tallies(id, "(0) (1) (1)");
}

static void
test_frees_the_place(void)
{
	int id = new_open_study(2, "{ 'target_ratings': 1 }");
	g_autoptr(Participant) first = new_started(id, REWARD_NONE);
	g_autoptr(Participant) second = new_consenting(id);

	answer_trials(first, 1, 2);
	g_assert_cmpint(try_start(second, REWARD_NONE), ==, ADMISSION_FULL);
	assert_commits(roster_exclude, id, 1, "Careless");
	g_assert_cmpint(try_start(second, REWARD_NONE), ==, ADMISSION_GRANTED);
}

static void
test_needs_a_reason_and_a_rater(void)
{
	int id = new_open_study(2, "{}");
	g_autofree char *too_long = g_strnfill(501, 'x');

	participant_free(new_finished(id, REWARD_NONE, 1));
	assert_refuses(ERROR_INVALID, "Give a reason", roster_exclude, id, 1, " ");
	assert_refuses(ERROR_INVALID, "500 characters", roster_exclude, id, 1, too_long);
	assert_refuses(ERROR_NOT_FOUND, "", roster_exclude, id, 2, "Careless");
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/exclusion/moves-the-tallies-once", test_moves_the_tallies_once);
	g_test_add_func("/exclusion/later-answers-count-only-after-inclusion",
	                test_later_answers_count_only_after_inclusion);
	g_test_add_func("/exclusion/frees-the-place", test_frees_the_place);
	g_test_add_func("/exclusion/needs-a-reason-and-a-rater", test_needs_a_reason_and_a_rater);
	return run_with_database();
}
