#include "tests/study/studies.h"

#include "base/token.h"
#include "study/configure.h"
#include "study/create.h"
#include "study/items/import.h"
#include "study/rewards/reward.h"

static char *
make_set(int items)
{
	char *folder = scratch_folder();
	g_autofree char *table_path = g_build_filename(folder, "items.csv", NULL);
	g_autofree char *image_path = g_build_filename(folder, "page.png", NULL);
	g_autoptr(GString) table = g_string_new("item,scenario,current,next,origin\n");
	g_autofree char *image = NULL;
	gsize size;

	for (int i = 1; i <= items; i++)
		g_string_append_printf(table, "item-%d,You press button %d.,page.png,page.png,real\n", i, i);
	g_assert_true(g_file_set_contents(table_path, table->str, -1, NULL));
	g_assert_true(g_file_get_contents("tests/base/images/plain.png", &image, &size, NULL));
	g_assert_true(g_file_set_contents(image_path, image, size, NULL));
	return folder;
}

static bool
create(Db *db, int items, int *study_id, GError **error)
{
	static int studies;
	g_autofree char *name = g_strdup_printf("study%d", ++studies);
	g_autoptr(Study) study = study_create(db, name, error);
	if (study == NULL)
		return false;

	g_autofree char *set = make_set(items);
	g_autoptr(Problems) problems = problems_new();
	g_autofree char *outcome = NULL;

	*study_id = study->id;
	return items == 0 || study_add_set(db, study, set, "set", problems, &outcome, error) == items;
}

bool
configure(Db *db, int study_id, const char *changes, GError **error)
{
	g_autofree char *text = g_strdelimit(g_strdup(changes), "'", '"');
	g_autoptr(cJSON) json = cJSON_Parse(text);

	g_assert_nonnull(json);
	return study_configure(db, study_id, json, error);
}

int
new_draft(int items, const char *settings)
{
	int study_id = 0;

	assert_commits(create, items, &study_id);
	assert_commits(configure, study_id, settings);
	return study_id;
}

int
new_open_study(int items, const char *settings)
{
	int study_id = new_draft(items, settings);

	assert_commits(study_open, study_id);
	return study_id;
}

Study *
read_study(int study_id)
{
	g_autoptr(GError) error = NULL;
	Study *study = study_at_revision(test_db, study_id, REVISION_NOW, &error);

	g_assert_no_error(error);
	return study;
}

void
pass_minutes(int study_id, int minutes)
{
	run_sql("UPDATE rater SET active_at = active_at - interval '%d minutes' WHERE study_id = %d", minutes,
	        study_id);
}

void
participant_free(Participant *participant)
{
	g_clear_pointer(&participant->rater, rater_free);
	g_free(participant->token);
	g_free(participant);
}

void
participant_refresh(Participant *participant)
{
	g_autoptr(GError) error = NULL;

	g_clear_pointer(&participant->rater, rater_free);
	participant->rater = rater_find(test_db, participant->token, &error);
	g_assert_no_error(error);
}

static Participant *
participant_new(char *token)
{
	Participant *participant = g_new0(Participant, 1);

	participant->token = token;
	participant_refresh(participant);
	return participant;
}

Participant *
new_consenting(int study_id)
{
	g_autoptr(Study) study = read_study(study_id);
	char *token = token_new();

	assert_commits(rater_consent, study, token);
	return participant_new(token);
}

Admission
try_start(Participant *participant, Reward reward)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GRand) random = g_rand_new_with_seed(participant->rater->id);
	Start start = { .rater = participant->rater,
		            .enrolment = &(Enrolment){ .reward = reward },
		            .random = random };
	Admission admission = admission_start(test_db, &start, &error);

	g_assert_no_error(error);
	participant_refresh(participant);
	return admission;
}

Participant *
new_started(int study_id, Reward reward)
{
	Participant *participant = new_consenting(study_id);

	g_assert_cmpint(try_start(participant, reward), ==, ADMISSION_GRANTED);
	return participant;
}

Participant *
new_pilot(int study_id)
{
	g_autoptr(GError) error = NULL;
	char *token = rater_new_pilot(test_db, study_id, &error);
	g_assert_no_error(error);

	Participant *pilot = participant_new(token);
	g_assert_cmpint(try_start(pilot, REWARD_NONE), ==, ADMISSION_GRANTED);
	return pilot;
}

void
answer_trials(Participant *participant, int count, int rating)
{
	for (int i = 0; i < count; i++) {
		Answer answer = { .token = participant->token,
			              .position = participant->rater->answered + 1,
			              .rating = rating };

		answers_record(test_db, &answer, 1);
		g_assert_no_error(answer.error);
		g_assert_cmpint(answer.rater->answered, ==, answer.position);
		reward_settle(test_db, answer.rater, &answer.error);
		g_assert_no_error(answer.error);
		rater_free(participant->rater);
		participant->rater = answer.rater;
	}
}

Participant *
new_finished(int study_id, Reward reward, int rating)
{
	Participant *participant = new_started(study_id, reward);

	answer_trials(participant, participant->rater->trials, rating);
	return participant;
}

char *
submit_survey(int study_id, const char *faults, const char *token, const char *email, GError **error)
{
	g_autoptr(GHashTable) fields = g_hash_table_new(g_str_hash, g_str_equal);

	g_hash_table_insert(fields, "level4", (char *)faults);
	g_hash_table_insert(fields, "email", (char *)email);

	g_autoptr(SurveyForm) form = survey_form_read(fields, USUAL_SCALE);
	g_assert_null(form->problems->child);
	return survey_submit(test_db, study_id, form, token, error);
}
