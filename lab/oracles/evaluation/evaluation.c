#include "lab/oracles/evaluation/evaluation.h"
#include "base/table/csv.h"
#include "lab/oracles/evaluation/evaluation_result.h"
#include "lab/oracles/evaluation/scores.h"
#include "lab/oracles/learned/comparator.h"
#include "lab/oracles/oracle/oracle_names.h"

#include <math.h>

#define LEARNED "learned"

typedef struct {
	const EvaluationOptions *options;
	GPtrArray *oracles;
	bool wants_learned;
	Pairs *pairs;
	Folds *folds;
	GArray *outside; /* Example: those of --train and --mutants */
	bool *learned_alarms;
	cJSON *json;
} Evaluation;

static void
evaluation_clear(Evaluation *evaluation)
{
	g_ptr_array_unref(evaluation->oracles);
	g_clear_pointer(&evaluation->pairs, pairs_free);
	g_clear_pointer(&evaluation->folds, folds_free);
	g_array_unref(evaluation->outside);
	g_free(evaluation->learned_alarms);
	cJSON_Delete(evaluation->json);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evaluation, evaluation_clear)

static bool
add_oracles(Evaluation *evaluation, const char *const *names, GError **error)
{
	for (; *names != NULL; names++) {
		if (g_ascii_strcasecmp(*names, LEARNED) == 0) {
			evaluation->wants_learned = true;
			continue;
		}

		Oracle *oracle = oracle_parse(*names, error);
		if (oracle == NULL)
			return false;
		g_ptr_array_add(evaluation->oracles, oracle);
	}
	return evaluation->oracles->len <= PAIRS_MOST_ORACLES ||
	       error_set(error, ERROR_USAGE, "At most %d oracles can be scored at once.", PAIRS_MOST_ORACLES);
}

static bool
choose_oracles(Evaluation *evaluation, GError **error)
{
	const EvaluationOptions *options = evaluation->options;

	evaluation->wants_learned = options->train != NULL || options->mutants != NULL;
	if (options->oracles != NULL)
		return add_oracles(evaluation, (const char *const *)options->oracles, error);
	return add_oracles(evaluation, ORACLE_NAMES, error) &&
	       add_oracles(evaluation, (const char *[]){ ORACLE_DEFAULT, LEARNED, NULL }, error);
}

/* A fold past the last holds nothing out. */
static bool
train_without(const Evaluation *evaluation, guint fold, Comparator *comparator, GError **error)
{
	g_autoptr(GArray) examples = g_array_copy(evaluation->outside);

	for (guint i = 0; evaluation->options->train == NULL && i < evaluation->pairs->all->len; i++)
		if (evaluation->folds->fold_of[i] != fold)
			pair_add_example(pairs_at(evaluation->pairs, i), examples);
	return comparator_train(comparator, examples, error);
}

static bool
cross_validate(Evaluation *evaluation, GError **error)
{
	const Pairs *pairs = evaluation->pairs;
	Comparator whole, part;

	if (!train_without(evaluation, FOLDS, &whole, error))
		return false;
	for (guint fold = 0; fold < evaluation->folds->fold_count; fold++) {
		if (!train_without(evaluation, fold, &part, NULL))
			return error_set(
			    error, ERROR_INVALID,
			    "Cross-validation needs pairs of each label from two faults or more. Name them in "
			    "the column \"fault\", or give --train.");
		for (guint i = 0; i < pairs->all->len; i++)
			if (evaluation->folds->fold_of[i] == fold)
				evaluation->learned_alarms[i] = comparator_flags(&part, pairs_at(pairs, i)->features);
	}
	json_set(evaluation->json, "comparator", comparator_describe(&whole));
	return true;
}

/* Unless it was asked for by name, a comparator that cannot be trained only costs its own row. */
static bool
try_learned(Evaluation *evaluation, GError **error)
{
	const EvaluationOptions *options = evaluation->options;
	bool is_optional = options->oracles == NULL && options->train == NULL && options->mutants == NULL;
	g_autoptr(GError) cause = NULL;

	json_set(evaluation->json, "comparator", NULL);
	if (evaluation->wants_learned)
		evaluation->wants_learned = cross_validate(evaluation, &cause);
	json_set(evaluation->json, "not_learned", cause != NULL ? cJSON_CreateString(cause->message) : NULL);
	if (cause == NULL || is_optional)
		return true;
	g_propagate_error(error, g_steal_pointer(&cause));
	return false;
}

/* The learned comparator comes after the last oracle. */
static guint
column_count(const Evaluation *evaluation)
{
	return evaluation->oracles->len + evaluation->wants_learned;
}

static const char *
column_name(const Evaluation *evaluation, guint column)
{
	const char *name =
	    column < evaluation->oracles->len ? oracle_name(evaluation->oracles->pdata[column]) : LEARNED;

	return g_str_equal(name, ORACLE_DEFAULT) ? "default" : name;
}

static bool
has_alarm(const Evaluation *evaluation, guint column, guint index)
{
	const Pair *pair = pairs_at(evaluation->pairs, index);

	return pair->status_differs || (column < evaluation->oracles->len ? pair->alarms >> column & 1
	                                                                  : evaluation->learned_alarms[index]);
}

static void
add_counts(const Evaluation *evaluation)
{
	const Pairs *pairs = evaluation->pairs;
	guint counts[LABELS] = { 0 }, taught = 0;
	cJSON *json = evaluation->json;

	for (guint i = 0; i < pairs->all->len; i++) {
		counts[pairs_at(pairs, i)->label]++;
		taught += pairs_at(pairs, i)->taught_mask;
	}
	cJSON_AddNumberToObject(json, "fault_pairs", counts[LABEL_FAULT]);
	cJSON_AddNumberToObject(json, "harmless_pairs", counts[LABEL_HARMLESS]);
	cJSON_AddNumberToObject(json, "other_pairs", counts[LABEL_OTHER]);
	cJSON_AddNumberToObject(json, "groups", evaluation->folds->fault_count);
	cJSON_AddNumberToObject(json, "masked_places", pairs->masked_places);
	cJSON_AddNumberToObject(json, "pairs_that_taught_the_mask", taught);
	cJSON_AddNumberToObject(json, "folds",
	                        evaluation->options->train == NULL ? evaluation->folds->fold_count : NAN);
	cJSON_AddNumberToObject(json, "outside_pairs", evaluation->outside->len);
	cJSON_AddNumberToObject(json, "seed", evaluation->options->seed);
}

static void
add_scores(const Evaluation *evaluation)
{
	g_autofree bool *alarms = g_new(bool, evaluation->pairs->all->len);
	cJSON *list = cJSON_AddArrayToObject(evaluation->json, "oracles");

	for (guint column = 0; column < column_count(evaluation); column++) {
		for (guint i = 0; i < evaluation->pairs->all->len; i++)
			alarms[i] = has_alarm(evaluation, column, i);
		cJSON_AddItemToArray(list, scores_of(column_name(evaluation, column), alarms, evaluation->pairs,
		                                     evaluation->folds, evaluation->options->seed));
	}
}

/* All that the scores rest on, to look up a miss or to fit another model. */
static GBytes *
verdicts_csv(const Evaluation *evaluation)
{
	GString *csv = g_string_new(NULL);

	csv_add_texts(csv, (const char *[]){ "row", "kind", "label", "fold", NULL });
	for (guint column = 0; column < column_count(evaluation); column++)
		csv_add_text(csv, column_name(evaluation, column));
	for (int feature = 0; feature < FEATURES; feature++)
		csv_add_text(csv, FEATURE_NAMES[feature]);
	csv_end_row(csv);
	for (guint i = 0; i < evaluation->pairs->all->len; i++) {
		const Pair *pair = pairs_at(evaluation->pairs, i);

		csv_add_number(csv, pair->row_number);
		csv_add_text(csv, pair->kind);
		csv_add_number(csv, pair->label != LABEL_OTHER ? (double)(pair->label == LABEL_FAULT) : NAN);
		csv_add_number(csv, evaluation->folds->fold_of[i] + 1);
		for (guint column = 0; column < column_count(evaluation); column++)
			csv_add_number(csv, has_alarm(evaluation, column, i));
		for (int feature = 0; feature < FEATURES; feature++)
			csv_add_number(csv, pair->features[feature]);
		csv_end_row(csv);
	}
	return csv_finish(csv);
}

Result *
evaluation_run(const EvaluationOptions *options, GError **error)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
	g_auto(Evaluation)
	    evaluation = { options, g_ptr_array_new_with_free_func((GDestroyNotify)oracle_free),
		               .outside = g_array_new(false, false, sizeof(Example)), .json = cJSON_CreateObject() };

	if (!choose_oracles(&evaluation, error) ||
	    !pairs_read_examples(options->train, false, evaluation.outside, error) ||
	    !pairs_read_examples(options->mutants, true, evaluation.outside, error))
		return NULL;
	evaluation.pairs = pairs_read(options->pairs, evaluation.oracles, error);
	if (evaluation.pairs == NULL)
		return NULL;
	evaluation.folds = folds_new(evaluation.pairs, random);
	evaluation.learned_alarms = g_new0(bool, evaluation.pairs->all->len);
	add_counts(&evaluation);
	if (!try_learned(&evaluation, error))
		return NULL;
	add_scores(&evaluation);

	Result *result = evaluation_result(g_steal_pointer(&evaluation.json));
	result_add_file(result, "verdicts.csv", verdicts_csv(&evaluation));
	result_protect_input(result, evaluation.pairs->path);
	return result;
}

Result *
evaluation_learn(char **pairs, char **mutants, const char *path, GError **error)
{
	g_autoptr(GArray) examples = g_array_new(false, false, sizeof(Example));
	Comparator comparator;
	guint faults = 0;

	if (!pairs_read_examples(pairs, false, examples, error) ||
	    !pairs_read_examples(mutants, true, examples, error) ||
	    !comparator_train(&comparator, examples, error) || !comparator_save(&comparator, path, error))
		return NULL;
	for (guint i = 0; i < examples->len; i++)
		faults += g_array_index(examples, Example, i).is_fault;

	cJSON *json = cJSON_CreateObject();
	json_set_text(json, "file", path);
	cJSON_AddNumberToObject(json, "fault_pairs", faults);
	cJSON_AddNumberToObject(json, "harmless_pairs", examples->len - faults);
	json_set(json, "comparator", comparator_describe(&comparator));

	Result *result = learning_result(json);
	result_protect_input(result, path);
	return result;
}
