#include "study/items/set_methods.h"

#include "base/text.h"

bool
set_methods_add(Db *db, const Study *study, const char *method, GError **error)
{
	g_autofree char *tidy = text_tidy_lines(method);

	return *tidy == '\0' ||
	       db_run(db, error, "UPDATE study SET set_methods = set_methods || $2 || E'\\n\\n' WHERE id = $1",
	              db_int(study->id), db_text(tidy));
}

char *
set_methods_read(Db *db, const Study *study, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error, "SELECT (SELECT set_methods FROM study WHERE id = $1) AS methods", db_int(study->id));

	return rows != NULL ? g_strdup(rows_text(rows, 0, "methods") ?: "") : NULL;
}

bool
set_methods_notes(Db *db, const Study *study, GStrvBuilder *notes, GError **error)
{
	g_autofree char *methods = set_methods_read(db, study, error);
	if (methods == NULL)
		return false;

	g_auto(GStrv) paragraphs = g_regex_split_simple("\\n\\s*\\n", methods, 0, 0);
	for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++) {
		if (**paragraph != '\0')
			g_strv_builder_add(notes, g_strdelimit(*paragraph, "\n", ' '));
	}
	return true;
}
