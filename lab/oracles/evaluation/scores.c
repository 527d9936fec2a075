#include "lab/oracles/evaluation/scores.h"
#include "analysis/math/distributions.h"
#include "base/json_path.h"

#include <stdlib.h>

typedef struct {
	double pairs[LABELS], alarms[LABELS];
} Counts;

static void
count_pair(Counts *counts, const Pair *pair, bool alarm)
{
	counts->pairs[pair->label]++;
	counts->alarms[pair->label] += alarm;
}

static double
flagged(const Counts *counts)
{
	return counts->alarms[LABEL_FAULT] + counts->alarms[LABEL_HARMLESS];
}

static double
f1_of(const Counts *counts)
{
	return ratio(2 * counts->alarms[LABEL_FAULT], flagged(counts) + counts->pairs[LABEL_FAULT]);
}

/* Resamples faults, not pairs, since the pages of one fault succeed or fail together. */
static void
add_f1_limits(cJSON *scores, const Counts *faults, guint count, guint32 seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	double f1s[SCORE_RESAMPLES];
	guint defined = 0;

	for (guint resample = 0; resample < SCORE_RESAMPLES; resample++) {
		Counts sum = { 0 };

		for (guint i = 0; i < count; i++) {
			const Counts *sampled = &faults[(guint64)g_rand_int(random) * count >> 32];

			for (Label label = 0; label < LABELS; label++) {
				sum.pairs[label] += sampled->pairs[label];
				sum.alarms[label] += sampled->alarms[label];
			}
		}
		f1s[defined] = f1_of(&sum);
		defined += !isnan(f1s[defined]);
	}
	qsort(f1s, defined, sizeof(double), compare_doubles);

	guint tail = defined * ALPHA / 2;
	cJSON_AddNumberToObject(scores, "f1_lower", defined > 0 ? f1s[tail] : NAN);
	cJSON_AddNumberToObject(scores, "f1_upper", defined > 0 ? f1s[defined - 1 - tail] : NAN);
}

/* The row of `kinds` for the pair's kind and label; `rows` remembers them. */
static cJSON *
kind_row(cJSON *kinds, GHashTable *rows[LABELS], const Pair *pair)
{
	cJSON *row = g_hash_table_lookup(rows[pair->label], pair->kind);

	if (row == NULL) {
		row = json_append_object(kinds);
		json_set_text(row, "kind", pair->kind);
		json_set_text(row, "label", LABEL_NAMES[pair->label]);
		cJSON_AddNumberToObject(row, "pairs", 0);
		cJSON_AddNumberToObject(row, "alarms", 0);
		g_hash_table_insert(rows[pair->label], (char *)pair->kind, row);
	}
	return row;
}

static cJSON *
alarms_by_kind(const Pairs *pairs, const bool *alarms)
{
	cJSON *kinds = cJSON_CreateArray();
	GHashTable *rows[LABELS];

	for (Label label = 0; label < LABELS; label++)
		rows[label] = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < pairs->all->len; i++) {
		cJSON *row = kind_row(kinds, rows, pairs_at(pairs, i));

		json_increase(row, "pairs", 1);
		json_increase(row, "alarms", alarms[i]);
	}
	for (Label label = 0; label < LABELS; label++)
		g_hash_table_unref(rows[label]);
	return kinds;
}

cJSON *
scores_of(const char *oracle, const bool *alarms, const Pairs *pairs, const Folds *folds, guint32 seed)
{
	g_autofree Counts *faults = g_new0(Counts, folds->fault_count);
	Counts all = { 0 }, plain_diff = { 0 };
	cJSON *scores = cJSON_CreateObject();

	for (guint i = 0; i < pairs->all->len; i++) {
		const Pair *pair = pairs_at(pairs, i);

		count_pair(&all, pair, alarms[i]);
		count_pair(&faults[folds->fault_of[i]], pair, alarms[i]);
		count_pair(&plain_diff, pair, pair->bytes_differ);
	}

	double found = all.alarms[LABEL_FAULT], missed = all.pairs[LABEL_FAULT] - found;
	json_set_text(scores, "oracle", oracle);
	cJSON_AddNumberToObject(scores, "found", found);
	cJSON_AddNumberToObject(scores, "missed", missed);
	cJSON_AddNumberToObject(scores, "false_alarms", all.alarms[LABEL_HARMLESS]);
	cJSON_AddNumberToObject(scores, "other_alarms", all.alarms[LABEL_OTHER]);
	cJSON_AddNumberToObject(scores, "precision", ratio(found, flagged(&all)));
	cJSON_AddNumberToObject(scores, "recall", ratio(found, found + missed));
	cJSON_AddNumberToObject(scores, "f1", f1_of(&all));
	add_f1_limits(scores, faults, folds->fault_count, seed);
	/* A fault that a plain diff misses too does not count as missed. */
	cJSON_AddNumberToObject(
	    scores, "look_to_miss",
	    ratio(plain_diff.alarms[LABEL_FAULT] - found, flagged(&plain_diff) - flagged(&all)));
	cJSON_AddItemToObject(scores, "kinds", alarms_by_kind(pairs, alarms));
	return scores;
}
