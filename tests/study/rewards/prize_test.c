/* Who is in a prize draw, and when it may be made. */
#include "study/raters/roster.h"
#include "study/rewards/prize.h"
#include "tests/study/studies.h"

#define PRIZES "{ 'prize': 'A book', 'accuracy_prize': 'A pen' }"

/* By the raters' numbers. */
#define assert_winners(study_id, expected)                                                                   \
	assert_rows(expected,                                                                                    \
	            "SELECT number FROM winner JOIN rater USING (code) WHERE study_id = %d ORDER BY 1",          \
	            study_id)

static bool
draw(Db *db, int study_id, const char *kind, int round, int winners, const char *reason, GError **error)
{
	return prize_draw(db, study_id, &(PrizeDraw){ kind, round, winners, reason }, error);
}

static void
test_waits_for_everyone(void)
{
	int id = new_open_study(2, PRIZES);
	g_autoptr(Participant) under_way = new_started(id, REWARD_DRAW);

	participant_free(new_finished(id, REWARD_DRAW, 1));
	assert_refuses(ERROR_CONFLICT, "Close the study first", draw, id, "prize", 1, 1, NULL);
	assert_commits(study_close, id);
	assert_refuses(ERROR_CONFLICT, "miss the draw", draw, id, "prize", 1, 1, NULL);
	answer_trials(under_way, 2, 1);
	assert_commits(draw, id, "prize", 1, 2, NULL);
	assert_winners(id, "(1) (2)");
}

static void
test_entrants_finished_and_were_not_paid(void)
{
	int id = new_open_study(2, "{ 'prize': 'A book', 'payment': 5, 'budget': 5 }");

	participant_free(new_finished(id, REWARD_DECLINED, 1));
	participant_free(new_finished(id, REWARD_WANTED, 1)); /* gets the one payment */
	participant_free(new_finished(id, REWARD_WANTED, 1));
	participant_free(new_finished(id, REWARD_DRAW, 1));
	participant_free(new_started(id, REWARD_DRAW));
	pass_minutes(id, 600);
	assert_commits(study_close, id);
	assert_refuses(ERROR_INVALID, "from 1 to 2", draw, id, "prize", 1, 3, NULL);
	assert_commits(draw, id, "prize", 1, 2, NULL);
	assert_winners(id, "(3) (4)");
}

static void
test_accuracy_takes_every_fault_marked(void)
{
	int id = new_open_study(2, PRIZES);

	participant_free(new_finished(id, REWARD_DRAW, 1));
	participant_free(new_finished(id, REWARD_DECLINED, 4));
	participant_free(new_finished(id, REWARD_DRAW, 4));
	assert_commits(roster_exclude, id, 3, "Marks every page.");
	for (int slip = NOT_GIVEN; slip <= 0; slip++) {
		g_autoptr(Participant) participant = new_started(id, REWARD_DRAW);

		answer_trials(participant, 1, 4);
		answer_trials(participant, 1, slip);
	}
	assert_commits(study_close, id);
	assert_commits(draw, id, "accuracy", 1, 1, NULL);
	assert_rows("(1)", "SELECT entrants FROM prize_draw WHERE study_id = %d", id);
	assert_winners(id, "(1)");
}

static void
test_drawing_again_takes_a_reason_and_new_winners(void)
{
	int id = new_open_study(1, PRIZES);

	for (int i = 0; i < 3; i++)
		participant_free(new_finished(id, REWARD_DRAW, 1));
	assert_commits(study_close, id);
	assert_commits(draw, id, "prize", 1, 2, NULL);
	assert_refuses(ERROR_CONFLICT, "made already", draw, id, "prize", 1, 1, NULL);
	assert_refuses(ERROR_INVALID, "Give a reason", draw, id, "prize", 2, 1, " ");
	assert_commits(draw, id, "prize", 2, 1, "Unclaimed");
	assert_rows("(1,3,) (2,1,Unclaimed)",
	            "SELECT round, entrants, reason FROM prize_draw WHERE study_id = %d ORDER BY 1", id);
	assert_winners(id, "(1) (2) (3)");
	assert_refuses(ERROR_CONFLICT, "Nobody", draw, id, "prize", 3, 1, "Unclaimed");
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/prize/waits-for-everyone", test_waits_for_everyone);
	g_test_add_func("/prize/entrants-finished-and-were-not-paid", test_entrants_finished_and_were_not_paid);
	g_test_add_func("/prize/accuracy-takes-every-fault-marked", test_accuracy_takes_every_fault_marked);
	g_test_add_func("/prize/drawing-again-takes-a-reason-and-new-winners",
	                test_drawing_again_takes_a_reason_and_new_winners);
	return run_with_database();
}
