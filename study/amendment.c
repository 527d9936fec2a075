#include "study/amendment.h"

static const char *const KINDS[] = {
	[AMENDED_ANALYSIS] = "analysis", [AMENDED_SETTING] = "setting", [AMENDED_TEXT] = "text",
	[AMENDED_CONSENT] = "consent",   [AMENDED_ITEM] = "item",
};

bool
amendment_add(Db *db, const Study *study, const Amendment *amendment, GError **error)
{
	return study_is_draft(study) ||
	       db_run(db, error,
	              "INSERT INTO amendment (study_id, raters, kind, subject, before, after)"
	              " VALUES ($1, raters_started($1), $2, $3, $4, $5)",
	              db_int(study->id), db_text(KINDS[amendment->kind]), db_text(amendment->subject),
	              db_text(amendment->before), db_text(amendment->after));
}

static bool
is_kind(const cJSON *amendment, AmendmentKind kind)
{
	return g_str_equal(json_text(amendment, "kind"), KINDS[kind]);
}

char *
amendment_describe(const char *before, const char *after)
{
	return g_strdup_printf("from %s to %s", *before != '\0' ? before : "nothing",
	                       *after != '\0' ? after : "nothing");
}

static char *
describe(const cJSON *amendment)
{
	const char *subject = json_text(amendment, "subject");
	const char *after = json_text(amendment, "after");

	if (is_kind(amendment, AMENDED_ITEM))
		return g_strdup_printf(
		    g_str_equal(after, "retired")
		        ? "the item \"%s\" was retired: it went into no new list, and its ratings count"
		        : "the item \"%s\" was restored, and went into new lists again",
		    subject);
	if (is_kind(amendment, AMENDED_CONSENT))
		return g_strdup_printf("the consent text was changed, to version %s", subject);
	if (is_kind(amendment, AMENDED_TEXT))
		return g_strdup_printf("the participants' text \"%s\" was changed", subject);

	g_autofree char *change = amendment_describe(json_text(amendment, "before"), after);
	return g_strdup_printf("the %s \"%s\" was changed %s",
	                       is_kind(amendment, AMENDED_ANALYSIS) ? "analysis setting" : "setting", subject,
	                       change);
}

static void
add_note(GStrvBuilder *notes, const cJSON *amendment)
{
	int raters = json_get(amendment, "raters")->valueint;
	g_autofree char *change = describe(amendment);
	g_autofree char *moment = raters == 0
	                              ? g_strdup("before any rater")
	                              : g_strdup_printf("after %d rater%s", raters, raters == 1 ? "" : "s");
	g_autofree char *note =
	    g_strdup_printf("On %s, %s had started, %s.", json_text(amendment, "at"), moment, change);

	g_strv_builder_add(notes, note);
}

static bool
add_opening_note(Db *db, const Study *study, GStrvBuilder *notes, GError **error)
{
	g_autoptr(Rows) rows =
	    db_query(db, error, "SELECT (SELECT utc_minute(opened_at) FROM study WHERE id = $1) AS opened_at",
	             db_int(study->id));
	if (rows == NULL)
		return false;

	const char *opened = rows_text(rows, 0, "opened_at");
	g_autofree char *note =
	    opened != NULL
	        ? g_strdup_printf("The analysis settings were fixed on %s, when the study opened.", opened)
	        : g_strdup("The study has never been open, so its analysis settings are not dated.");
	g_strv_builder_add(notes, note);
	return true;
}

/* Changes before the first rater are left out, except to analysis settings: those count from the opening. */
bool
amendment_notes(Db *db, const Study *study, GStrvBuilder *notes, GError **error)
{
	g_autoptr(cJSON) amendments = db_list(db, error,
	                                      "SELECT kind, subject, before, after, raters, utc_minute(at) AS at"
	                                      " FROM amendment"
	                                      " WHERE study_id = $1 AND (raters > 0 OR kind = 'analysis')"
	                                      " ORDER BY id",
	                                      db_int(study->id));

	if (amendments == NULL || (study->simulation == NULL && !add_opening_note(db, study, notes, error)))
		return false;
	for (const cJSON *amendment = amendments->child; amendment != NULL; amendment = amendment->next)
		add_note(notes, amendment);
	return true;
}

cJSON *
amendment_earlier_texts(Db *db, const Study *study, GError **error)
{
	return db_list(
	    db, error,
	    "SELECT CASE kind WHEN 'text' THEN subject ELSE 'consent, version ' || subject::int - 1 END AS subject,"
	    "   before AS text, raters, utc_minute(at) AS until"
	    " FROM amendment"
	    " WHERE study_id = $1 AND kind IN ('text', 'consent')"
	    " ORDER BY id DESC",
	    db_int(study->id));
}

bool
study_ask_frozen(Db *db, const Study *study, bool *is_frozen, GError **error)
{
	g_autoptr(Rows) rows =
	    db_query(db, error, "SELECT raters_started($1) > 0 AS is_frozen", db_int(study->id));

	*is_frozen = rows != NULL && rows_bool(rows, 0, "is_frozen");
	return rows != NULL;
}
