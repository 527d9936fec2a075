#include "study/create.h"

#include "base/embedded.h"
#include "study/activity_log.h"

bool
study_check_name(const char *name, GError **error)
{
	if (g_regex_match_simple("^[a-zA-Z0-9][a-zA-Z0-9_-]{0,62}\\z", name, 0, 0))
		return true;
	return error_set(
	    error, ERROR_INVALID,
	    "\"%s\" cannot name a study, because the name becomes part of its link. Use up to 63 letters "
	    "(a-z), digits, - and _, and begin with a letter or digit.",
	    name);
}

static int
insert_study(Db *db, const char *name, GError **error)
{
	g_autoptr(Settings) settings = settings_new();
	g_autofree char *json = settings_print(settings);
	g_autoptr(Rows) rows =
	    db_query(db, error,
	             "WITH created AS ("
	             "   INSERT INTO study (name, settings, instructions) VALUES (lower($1), $2, $3)"
	             "   ON CONFLICT (name) DO NOTHING RETURNING id, consent_version"
	             " ) INSERT INTO consent (study_id, version, markdown)"
	             " SELECT id, consent_version, $4 FROM created RETURNING study_id",
	             db_text(name), db_text(json), db_text(embedded_text("templates/defaults/instructions.md")),
	             db_text(embedded_text("templates/defaults/consent.md")));

	if (rows == NULL)
		return 0;
	if (rows_count(rows) == 0)
		return error_set(error, ERROR_CONFLICT, "There is a study \"%s\" already. Choose another name.",
		                 name);
	return rows_int(rows, 0, "study_id");
}

Study *
study_create(Db *db, const char *name, GError **error)
{
	int id = study_check_name(name, error) ? insert_study(db, name, error) : 0;

	if (id == 0 || !activity_log_add(db, id, error, "made the study"))
		return NULL;
	return study_lock(db, id, error);
}
