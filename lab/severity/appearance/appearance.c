#include "lab/severity/appearance/appearance.h"

#include "analysis/math/numbers.h"
#include "base/json_path.h"
#include "lab/oracles/learned/features.h"
#include "lab/oracles/page/hash.h"
#include "lab/oracles/page/view.h"
#include "lab/severity/model/terms.h"

#define BUCKETS 64 /* that words are hashed into */
#define SIDE 4     /* of the grid of zones */
#define ZONES (SIDE * SIDE)
#define ZONES_WEIGHT 0.3 /* against words, which say more of the cause */

typedef struct {
	GHashTable *counts; /* from a word in lower case */
	double total;
} Words;

/* Runs of letters only, so that times, line numbers and the like make no difference. */
static Words
words_of(const Page *page)
{
	Words words = { g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	g_autofree char *text = page != NULL ? page_text(page) : g_strdup("");

	for (const char *start = text, *end; *start != '\0';
	     start = end > start ? end : g_utf8_next_char(start)) {
		for (end = start; g_unichar_isalpha(g_utf8_get_char(end));)
			end = g_utf8_next_char(end);
		if (end == start)
			continue;

		char *word = g_utf8_strdown(start, end - start);
		g_hash_table_replace(words.counts, word,
		                     GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(words.counts, word)) + 1));
		words.total++;
	}
	return words;
}

static void
words_clear(Words *words)
{
	g_hash_table_unref(words->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

static int
count_of(const Words *words, const char *word)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(words->counts, word));
}

static void
set_column(cJSON *item, const char *name, double value, bool is_known)
{
	json_set(item, name, is_known ? cJSON_CreateNumber(round(value * 1e6) / 1e6) : NULL);
}

void
appearance_add_columns(const Appearance *appearance, cJSON *item)
{
	/* Raters read apologies and refusals as errors too. */
	static const char *const REFUSALS[] = { "cannot", "denied",      "forbidden", "sorry",
		                                    "unable", "unavailable", "wrong" };
	g_auto(Words) words = words_of(appearance->next_page);
	double errors = 0;

	for (const char *const *word = ERROR_WORDS; *word != NULL; word++)
		errors += count_of(&words, *word);
	for (size_t i = 0; i < G_N_ELEMENTS(REFUSALS); i++)
		errors += count_of(&words, REFUSALS[i]);
	set_column(item, "page_error_words", log1p(errors), appearance->next_page != NULL);
	set_column(item, "page_words", log1p(words.total), appearance->next_page != NULL);
	set_column(item, "page_blankness", appearance->next->blankness, true);
	set_column(item, "page_change", brightness_grid_change(appearance->current, appearance->next, NULL, 0),
	           true);
	set_column(item, "page_growth", log((double)appearance->next->height / appearance->current->height),
	           true);
}

void
appearance_add_tree_columns(const Appearance *appearance, const Mask *mask, cJSON *item)
{
	bool has_both = appearance->expected_page != NULL && appearance->next_page != NULL;
	double features[FEATURES] = { 0 };

	if (has_both) {
		mask_apply(mask, appearance->expected_page);
		mask_apply(mask, appearance->next_page);
		features_measure(appearance->expected_page, appearance->next_page, features);
	}
	for (Feature feature = 0; feature < FEATURES; feature++) {
		g_autofree char *name = g_strconcat(TREE_PREFIX, FEATURE_NAMES[feature], NULL);

		set_column(item, name, features[feature], has_both);
	}
}

bool
appearance_has_column(const char *name)
{
	const BrightnessGrid dot = { 1, 1, 1, 1, (float[]){ 0 } };
	g_autoptr(cJSON) item = cJSON_CreateObject();

	appearance_add_columns(&(Appearance){ &dot, &dot }, item);
	appearance_add_tree_columns(&(Appearance){ &dot, &dot }, NULL, item);
	return json_get(item, name) != NULL;
}

Profiles *
appearance_profiles_new(guint count)
{
	Profiles *profiles = profiles_new(count, 1 + 2 * BUCKETS + ZONES);
	char **name = profiles->features;

	*name++ = g_strdup("share_lost");
	for (int i = 0; i < 2 * BUCKETS; i++)
		*name++ = g_strdup_printf("%s_%d", i < BUCKETS ? "gained" : "lost", i % BUCKETS + 1);
	for (int i = 0; i < ZONES; i++)
		*name++ = g_strdup_printf("zone_%d", i + 1);
	return profiles;
}

/* Hashes in the words that `a` has more of than `b`, each once and with a sign, and returns their number. */
static double
add_surplus(double *buckets, const Words *a, const Words *b)
{
	GHashTableIter words;
	void *word, *count;
	double surplus = 0;

	g_hash_table_iter_init(&words, a->counts);
	while (g_hash_table_iter_next(&words, &word, &count)) {
		guint64 hash = hash_number(hash_text(HASH_START, word), 0);

		if (GPOINTER_TO_INT(count) <= count_of(b, word))
			continue;
		surplus += GPOINTER_TO_INT(count) - count_of(b, word);
		buckets[hash % BUCKETS] += hash & BUCKETS ? 1 : -1;
	}
	return surplus;
}

static void
scale_to(double *values, guint count, double length)
{
	double squares = 0;

	for (guint i = 0; i < count; i++)
		squares += square(values[i]);
	for (guint i = 0; squares > 0 && i < count; i++)
		values[i] *= length / sqrt(squares);
}

void
appearance_profile(const Appearance *appearance, double *profile)
{
	g_auto(Words) next = words_of(appearance->next_page);
	g_auto(Words) expected = words_of(appearance->next_page != NULL ? appearance->expected_page : NULL);
	double *gained = profile + 1, *lost = gained + BUCKETS, *zones = lost + BUCKETS;
	double share_lost = add_surplus(lost, &expected, &next) / MAX(expected.total, 1);

	profile[0] = share_lost;
	add_surplus(gained, &next, &expected);
	brightness_grid_change(appearance->expected != NULL ? appearance->expected : appearance->current,
	                       appearance->next, zones, SIDE);
	scale_to(gained, BUCKETS, 1);
	/* The more of a page is gone, the less it matters which page it was. */
	scale_to(lost, BUCKETS, square(1 - share_lost));
	scale_to(zones, ZONES, ZONES_WEIGHT * (1 - share_lost));
}
