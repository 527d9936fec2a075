#include "lab/oracles/learned/features.h"
#include "lab/oracles/page/alignment.h"
#include "lab/oracles/page/view.h"

#include <math.h>

#define GROUP_LEAST_NODES 3

const char *const FEATURE_NAMES[FEATURES] = {
	[FEATURE_INSERTS] = "inserts",
	[FEATURE_DELETES] = "deletes",
	[FEATURE_MOVES] = "moves",
	[FEATURE_INVERSIONS] = "inversions",
	[FEATURE_GROUPED] = "grouped",
	[FEATURE_GROUP_SIZE] = "group_size",
	[FEATURE_DEPTH] = "depth",
	[FEATURE_TEXT_ONLY] = "text_only",
	[FEATURE_CHILD_ORDER] = "child_order",
	[FEATURE_TEXT_RATIO] = "text_ratio",
	[FEATURE_MEDIA_RATIO] = "media_ratio",
	[FEATURE_ERROR_WORDS] = "error_words",
	[FEATURE_CONTROLS] = "controls",
	[FEATURE_CHANGED_ATTRIBUTE] = "changed_attribute",
	[FEATURE_MISSING_ATTRIBUTE] = "missing_attribute",
	[FEATURE_SEEN_CHANGE] = "seen_change",
	[FEATURE_TEXT_CHANGE] = "text_change",
	[FEATURE_LOST_WORDS] = "lost_words",
	[FEATURE_NEW_WORDS] = "new_words",
	[FEATURE_LOST_ELEMENT] = "lost_element",
	[FEATURE_LOST_CLASS] = "lost_class",
	[FEATURE_CHANGED_TARGET] = "changed_target",
};

/* One page that is wholly replaced would otherwise outweigh a thousand with one fault. */
static const Feature COUNTS[] = { FEATURE_INSERTS,     FEATURE_DELETES,    FEATURE_MOVES,
	                              FEATURE_INVERSIONS,  FEATURE_GROUP_SIZE, FEATURE_DEPTH,
	                              FEATURE_ERROR_WORDS, FEATURE_CONTROLS,   FEATURE_LOST_WORDS,
	                              FEATURE_NEW_WORDS };

const char *const ERROR_WORDS[] = { "deprecated", "error",     "errors",     "exception", "failed",
	                                "fatal",      "invalid",   "null",       "traceback", "typeerror",
	                                "uncaught",   "undefined", "unexpected", "warning",   NULL };

typedef struct {
	const Alignment *alignment;
	double *features;
	bool text_changed, markup_changed;
} Tally;

/* A style sheet is not displayed itself, but changes how the page looks. */
static bool
is_seen(const PageNode *node)
{
	return !(node->traits & TRAIT_UNSEEN) || (node->traits & (TRAIT_STYLE | TRAIT_INLINE)) == TRAIT_STYLE;
}

static bool
equal_but_for_space(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, " \t\r\n");
		b += strspn(b, " \t\r\n");
		if (*a != *b || *a == '\0')
			return *a == *b;
	}
}

/* Whether a class of the first list is not in the second. */
static bool
loses_class(const char *before, const char *after)
{
	g_auto(GStrv) old = g_strsplit_set(before, " \t\r\n", -1);
	g_auto(GStrv) new = g_strsplit_set(after, " \t\r\n", -1);
	g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);

	for (char **name = new; *name != NULL; name++)
		g_hash_table_add(kept, *name);
	for (char **name = old; *name != NULL; name++)
		if (**name != '\0' && !g_hash_table_contains(kept, *name))
			return true;
	return false;
}

/* `before` or `after` is NULL where the element lacks the attribute. */
static void
tally_attribute(double *features, const PageNode *node, const char *name, const char *before,
                const char *after)
{
	if (before != NULL)
		features[after == NULL ? FEATURE_MISSING_ATTRIBUTE : FEATURE_CHANGED_ATTRIBUTE] = 1;
	if (is_seen(node) && view_is_key_attribute(name))
		features[FEATURE_CHANGED_TARGET] = 1;
	if (is_seen(node) && g_str_equal(name, "class") && before != NULL && loses_class(before, after ?: ""))
		features[FEATURE_LOST_CLASS] = 1;
}

static bool
tally_attributes(double *features, const PageNode *old, const PageNode *new)
{
	bool changed = false;

	for (guint i = 0, j = 0; i < old->attribute_count || j < new->attribute_count;) {
		int order = i == old->attribute_count   ? 1
		            : j == new->attribute_count ? -1
		                                        : strcmp(old->attributes[i].name, new->attributes[j].name);
		const char *name = order <= 0 ? old->attributes[i].name : new->attributes[j].name;
		const char *before = order <= 0 ? old->attributes[i++].value : NULL;
		const char *after = order >= 0 ? new->attributes[j++].value : NULL;

		if (g_strcmp0(before, after) != 0) {
			tally_attribute(features, old, name, before, after);
			changed = true;
		}
	}
	return changed;
}

/* For a node of the expected page that is in the actual one too. True if it has changed. */
static bool
tally_matched(Tally *tally, guint index)
{
	const Alignment *alignment = tally->alignment;
	const PageNode *old = &alignment->pages[0]->nodes[index];
	const PageNode *new = &alignment->pages[1]->nodes[alignment->partner[0][index]];
	bool has_new_parent = alignment->partner[0][old->parent] != new->parent;
	bool is_reordered = !has_new_parent && alignment->is_moved[index] && !alignment->is_moved[old->parent];

	tally->features[FEATURE_MOVES] += has_new_parent || is_reordered;
	tally->features[FEATURE_INVERSIONS] += alignment->is_moved[index] && old->kind == NODE_ELEMENT;
	if (is_reordered)
		tally->features[FEATURE_CHILD_ORDER] = 1;
	return tally_attributes(tally->features, old, new) || has_new_parent || is_reordered ||
	       !equal_but_for_space(old->text, new->text);
}

static void
tally_change(Tally *tally, const PageNode *node, guint run)
{
	double *features = tally->features;

	features[FEATURE_GROUP_SIZE] = MAX(features[FEATURE_GROUP_SIZE], run);
	features[FEATURE_DEPTH] = MAX(features[FEATURE_DEPTH], node->depth);
	features[FEATURE_CONTROLS] += (node->traits & TRAIT_CONTROL) != 0;
	if (is_seen(node))
		features[FEATURE_SEEN_CHANGE] = 1;
	*(node->kind == NODE_TEXT ? &tally->text_changed : &tally->markup_changed) = true;
}

static void
tally_side(Tally *tally, int side)
{
	const Page *page = tally->alignment->pages[side];
	guint run = 0; /* of changed nodes in a row */

	for (guint i = 1; i < page->count; i++) {
		const PageNode *node = &page->nodes[i];
		bool is_alone = tally->alignment->partner[side][i] == UNMATCHED;

		if (!alignment_counts(node))
			continue;
		tally->features[side == 0 ? FEATURE_DELETES : FEATURE_INSERTS] += is_alone;
		if (is_alone && side == 0 && node->kind == NODE_ELEMENT && is_seen(node))
			tally->features[FEATURE_LOST_ELEMENT] = 1;
		run = is_alone || (side == 0 && tally_matched(tally, i)) ? run + 1 : 0;
		if (run > 0)
			tally_change(tally, node, run);
	}
}

/* Adds `step` to the balance of each word. Cuts the text up, and the table points into it. */
static void
count_words(GHashTable *balances, char *text, int step)
{
	char *rest = NULL;

	for (char *word = strtok_r(text, " ", &rest); word != NULL; word = strtok_r(NULL, " ", &rest))
		g_hash_table_insert(balances, word,
		                    GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(balances, word)) + step));
}

static bool
is_error_word(const char *word)
{
	g_autofree char *bare = g_strstrip(g_strcanon(g_ascii_strdown(word, -1), G_CSET_a_2_z, ' '));

	return g_strv_contains(ERROR_WORDS, bare);
}

static void
tally_words(double *features, char *before, char *after)
{
	g_autoptr(GHashTable) balances = g_hash_table_new(g_str_hash, g_str_equal);
	GHashTableIter words;
	gpointer word, balance;

	count_words(balances, before, -1);
	count_words(balances, after, 1);
	g_hash_table_iter_init(&words, balances);
	while (g_hash_table_iter_next(&words, &word, &balance)) {
		int gained = GPOINTER_TO_INT(balance);

		features[gained > 0 ? FEATURE_NEW_WORDS : FEATURE_LOST_WORDS] += ABS(gained);
		features[FEATURE_ERROR_WORDS] += gained > 0 && is_error_word(word) ? gained : 0;
	}
}

static double
text_per_medium(const Page *page, const View *text)
{
	guint media = 0;

	for (guint i = 0; i < page->count; i++)
		media += page->nodes[i].traits & TRAIT_MEDIA && is_seen(&page->nodes[i]);
	return (text->text->len + 1.0) / (media + 1);
}

/* 0 for equal amounts, and near 1 when either is far larger. */
static double
disparity(double a, double b)
{
	return 1 - MIN(a, b) / MAX(a, b);
}

static void
tally_text(double *features, const Page *expected, const Page *actual)
{
	const Filter displayed = KEEP_TEXT | DROP_UNSEEN | DROP_SPACE;
	g_autoptr(View) before = view_new(expected, displayed);
	g_autoptr(View) after = view_new(actual, displayed);

	features[FEATURE_TEXT_RATIO] = disparity(before->text->len + 1, after->text->len + 1);
	features[FEATURE_MEDIA_RATIO] =
	    disparity(text_per_medium(expected, before), text_per_medium(actual, after));
	features[FEATURE_TEXT_CHANGE] = !g_string_equal(before->text, after->text);
	if (features[FEATURE_TEXT_CHANGE] > 0)
		tally_words(features, before->text->str, after->text->str);
}

void
features_measure(const Page *expected, const Page *actual, double features[FEATURES])
{
	g_autoptr(Alignment) alignment = alignment_new(expected, actual);
	Tally tally = { alignment, memset(features, 0, FEATURES * sizeof(double)) };

	tally_side(&tally, 0);
	tally_side(&tally, 1);
	tally_text(features, expected, actual);
	features[FEATURE_GROUPED] = features[FEATURE_GROUP_SIZE] >= GROUP_LEAST_NODES;
	features[FEATURE_TEXT_ONLY] = tally.text_changed && !tally.markup_changed;
	for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++)
		features[COUNTS[i]] = log1p(features[COUNTS[i]]);
}
