#include "lab/oracle/oracle.h"
#include "lab/oracle/differences.h"
#include "lab/oracle/family.h"

typedef struct {
	char *name;
	Filter filter;
	bool follows_or; /* else it is joined to the one before by "and", which binds tighter */
} Term;

struct Oracle {
	GString *name;
	GArray *terms;
};

static void
term_clear(gpointer term)
{
	g_free(((Term *)term)->name);
}

static bool
add_term(Oracle *oracle, const char *word, bool follows_or, GError **error)
{
	Term term = { g_ascii_strdown(word, -1), .follows_or = follows_or };
	bool is_known = family_filter(term.name, &term.filter, error);

	if (oracle->terms->len > 0)
		g_string_append(oracle->name, follows_or ? " or " : " and ");
	g_string_append(oracle->name, term.name);
	g_array_append_val(oracle->terms, term);
	return is_known;
}

static GStrv
words_of(const char *text)
{
	g_autoptr(GString) spaced = g_string_new(text);

	g_string_replace(spaced, "|", " or ", 0);
	g_string_replace(spaced, "&", " and ", 0);
	return g_regex_split_simple("\\s+", g_strstrip(spaced->str), G_REGEX_RAW, 0);
}

Oracle *
oracle_parse(const char *text, GError **error)
{
	g_auto(GStrv) words =
	    words_of(text == NULL || g_ascii_strcasecmp(text, "default") == 0 ? ORACLE_DEFAULT : text);
	g_autoptr(Oracle) oracle = g_new(Oracle, 1);
	guint count = g_strv_length(words);

	*oracle = (Oracle){ g_string_new(NULL), g_array_new(false, false, sizeof(Term)) };
	g_array_set_clear_func(oracle->terms, term_clear);
	for (guint i = 0; i <= count; i += 2) {
		bool follows_or = i == 0 || g_ascii_strcasecmp(words[i - 1], "or") == 0;

		if (i == count || (!follows_or && g_ascii_strcasecmp(words[i - 1], "and") != 0)) {
			error_set(error, ERROR_USAGE,
			          "The oracle \"%s\" must be names joined by \"or\" and \"and\", as in \"%s\".", text,
			          ORACLE_DEFAULT);
			return NULL;
		}
		if (!add_term(oracle, words[i], follows_or, error))
			return NULL;
	}
	return g_steal_pointer(&oracle);
}

void
oracle_free(Oracle *oracle)
{
	g_string_free(oracle->name, true);
	g_array_unref(oracle->terms);
	g_free(oracle);
}

const char *
oracle_name(const Oracle *oracle)
{
	return oracle->name->str;
}

/* Adds to `findings`, unless that is NULL. */
static bool
term_differs(const Term *term, const Page *expected, const Page *actual, cJSON *findings)
{
	/* A mask works on the tree, so the source knows nothing of it. */
	Filter filter = expected->is_masked || actual->is_masked ? term->filter & ~KEEP_SOURCE : term->filter;
	g_autoptr(View) before = view_new(expected, filter);
	g_autoptr(View) after = view_new(actual, filter);
	bool differs = !g_string_equal(before->text, after->text);

	if (differs && findings != NULL) {
		cJSON *finding = cJSON_CreateObject();

		cJSON_AddStringToObject(finding, "oracle", term->name);
		differences_add(finding, before, after);
		cJSON_AddItemToArray(findings, finding);
	}
	return differs;
}

bool
oracle_differs(const Oracle *oracle, const Page *expected, const Page *actual)
{
	bool all_differ = false; /* of the terms since the last "or" */

	for (guint i = 0; i < oracle->terms->len; i++) {
		const Term *term = &g_array_index(oracle->terms, Term, i);

		if (term->follows_or && all_differ)
			break;
		all_differ = (term->follows_or || all_differ) && term_differs(term, expected, actual, NULL);
	}
	return all_differ;
}

cJSON *
oracle_explain(const Oracle *oracle, const Page *expected, const Page *actual)
{
	cJSON *findings = cJSON_CreateArray();

	for (guint i = 0; i < oracle->terms->len; i++)
		term_differs(&g_array_index(oracle->terms, Term, i), expected, actual, findings);
	return findings;
}
