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
