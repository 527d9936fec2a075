#include "db/backup/backup.h"

bool
contents_count(Db *db, Contents *contents, GError **error)
{
	g_autoptr(Rows) rows = db_script_rows(db,
	                                      "SELECT (SELECT count(*) FROM study) AS studies,"
	                                      "   (SELECT count(*) FROM answer) AS answers,"
	                                      "   (SELECT count(*) FROM account) AS accounts",
	                                      error);

	if (rows != NULL)
		*contents = (Contents){ rows_int(rows, 0, "studies"), rows_int(rows, 0, "answers"),
			                    rows_int(rows, 0, "accounts") };
	return rows != NULL;
}

bool
contents_are_empty(const Contents *contents)
{
	return contents->studies == 0 && contents->accounts == 0;
}

char *
contents_describe(const Contents *contents)
{
	return g_strdup_printf(
	    "%" G_GINT64_FORMAT " stud%s, %" G_GINT64_FORMAT " answer%s and %" G_GINT64_FORMAT " account%s",
	    contents->studies, contents->studies == 1 ? "y" : "ies", contents->answers,
	    contents->answers == 1 ? "" : "s", contents->accounts, contents->accounts == 1 ? "" : "s");
}
