/* Who may start, and which items they get. */
#include "study/items/item.h"
#include "tests/study/studies.h"

static Admission
newcomer_is_told(int study_id)
{
	g_autoptr(Study) study = read_study(study_id);

	return admission_check(test_db, study, NULL);
}

static void
test_only_while_open(void)
{
	int id = new_open_study(2, "{}");
	g_autoptr(Participant) under_way = new_started(id, REWARD_NONE);
	g_autoptr(Participant) late = new_consenting(id);

	assert_commits(study_pause, id);
	g_assert_cmpint(newcomer_is_told(id), ==, ADMISSION_CLOSED);
	g_assert_cmpint(try_start(late, REWARD_NONE), ==, ADMISSION_CLOSED);
	g_assert_cmpint(late->rater->trials, ==, 0);

	assert_commits(study_close, id);
	answer_trials(under_way, 2, 3);
	g_assert_nonnull(under_way->rater->code);
}

static void
test_changed_instructions_are_read_again(void)
{
	int id = new_open_study(2, "{}");
	g_autoptr(Participant) reader = new_consenting(id);
	Start start = { .rater = reader->rater, .stamp = reader->rater->study->guide_stamp };

	assert_commits(configure, id, "{ 'instructions': 'Rate each page.' }");
	g_assert_cmpint(admission_start(test_db, &start, NULL), ==, ADMISSION_OUTDATED);
}

/* The second tab has not seen the start. */
static void
test_second_start_keeps_the_list(void)
{
	int id = new_open_study(6, "{ 'trials': 3 }");
	g_autoptr(Participant) participant = new_consenting(id);
	g_autoptr(Participant) second_tab = g_new(Participant, 1);

	*second_tab = (Participant){ g_strdup(participant->token), NULL };
	participant_refresh(second_tab);
	g_assert_cmpint(try_start(participant, REWARD_NONE), ==, ADMISSION_GRANTED);

	g_autofree char *first = query_rows("SELECT number, items FROM rater WHERE study_id = %d", id);
	g_assert_cmpint(try_start(second_tab, REWARD_NONE), ==, ADMISSION_GRANTED);
	assert_rows(first, "SELECT number, items FROM rater WHERE study_id = %d", id);
}

static void
test_lists_fill_the_items_evenly(void)
{
	int id = new_open_study(6, "{ 'trials': 2, 'target_ratings': 2 }");

	for (int i = 0; i < 6; i++)
		participant_free(new_started(id, REWARD_NONE));
	assert_rows("(2) (2) (2) (2) (2) (2)",
	            "SELECT count(DISTINCT id) FROM rater, unnest(items) item WHERE study_id = %d GROUP BY item",
	            id);
	assert_rows("(1) (2) (3) (4) (5) (6)", "SELECT number FROM rater WHERE study_id = %d ORDER BY id", id);

	g_autoptr(Participant) late = new_consenting(id);
	g_assert_cmpint(newcomer_is_told(id), ==, ADMISSION_FULL);
	g_assert_cmpint(try_start(late, REWARD_NONE), ==, ADMISSION_FULL);
}

static void
test_pending_trials_lapse_and_return(void)
{
	int id = new_open_study(3, "{ 'target_ratings': 1, 'idle_minutes': 30 }");
	g_autoptr(Participant) slow = new_started(id, REWARD_NONE);

	pass_minutes(id, 4);
	g_assert_cmpint(newcomer_is_told(id), ==, ADMISSION_FULL);
	pass_minutes(id, 2);
	g_assert_cmpint(newcomer_is_told(id), ==, ADMISSION_GRANTED);

	answer_trials(slow, 1, 2);
	pass_minutes(id, 29);
	g_assert_cmpint(newcomer_is_told(id), ==, ADMISSION_FULL);
	pass_minutes(id, 2);
	g_assert_cmpint(newcomer_is_told(id), ==, ADMISSION_GRANTED);
}

static void
test_skipped_item_goes_to_the_next_rater(void)
{
	int id = new_open_study(2, "{ 'trials': 1, 'target_ratings': 1 }");
	g_autoptr(Participant) skipper = new_started(id, REWARD_NONE);
	int skipped = skipper->rater->item->id;

	participant_free(new_finished(id, REWARD_NONE, 2));
	answer_trials(skipper, 1, NOT_GIVEN);

	g_autoptr(Participant) next = new_started(id, REWARD_NONE);
	g_assert_cmpint(next->rater->item->id, ==, skipped);
}

static void
test_retired_item_goes_into_no_new_list(void)
{
	int id = new_open_study(2, "{}");
	g_autoptr(Participant) earlier = new_started(id, REWARD_NONE);

	assert_commits(item_retire, id, "item-1");

	g_autoptr(Participant) later = new_started(id, REWARD_NONE);
	g_assert_cmpint(later->rater->trials, ==, 1);
	g_assert_cmpstr(later->rater->item->scenario, ==, "You press button 2.");
	answer_trials(earlier, 2, 1);
	assert_tallies(id, "(1) (1)");
}

static void
test_pilot_leaves_nothing(void)
{
	int id = new_draft(2, "{ 'target_ratings': 1 }");
	g_autoptr(Participant) pilot = new_pilot(id);

	answer_trials(pilot, 1, 4);
	assert_commits(study_open, id);
	g_assert_cmpint(newcomer_is_told(id), ==, ADMISSION_GRANTED);
	assert_tallies(id, "(0) (0)");
	assert_rows("", "SELECT FROM answer WHERE rater_id = %d", pilot->rater->id);
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/admission/only-while-open", test_only_while_open);
	g_test_add_func("/admission/changed-instructions-are-read-again",
	                test_changed_instructions_are_read_again);
	g_test_add_func("/admission/second-start-keeps-the-list", test_second_start_keeps_the_list);
	g_test_add_func("/admission/lists-fill-the-items-evenly", test_lists_fill_the_items_evenly);
	g_test_add_func("/admission/pending-trials-lapse-and-return", test_pending_trials_lapse_and_return);
	g_test_add_func("/admission/skipped-item-goes-to-the-next-rater",
	                test_skipped_item_goes_to_the_next_rater);
	g_test_add_func("/admission/retired-item-goes-into-no-new-list", test_retired_item_goes_into_no_new_list);
	g_test_add_func("/admission/pilot-leaves-nothing", test_pilot_leaves_nothing);
	return run_with_database();
}
