#include "db/backup/backup.h"

bool
holdings_count(Db *db, Holdings *holdings, GError **error)
{
	g_autoptr(Rows) rows = db_script_rows(
	    db,
	    "SELECT (SELECT count(*) FROM study), (SELECT count(*) FROM answer), (SELECT count(*) FROM account)",
	    error);

	if (rows != NULL)
		*holdings = (Holdings){ rows_int(rows, 0, 0), rows_int(rows, 0, 1), rows_int(rows, 0, 2) };
	return rows != NULL;
}

bool
holdings_are_empty(const Holdings *holdings)
{
	return holdings->studies == 0 && holdings->accounts == 0;
}

char *
holdings_describe(const Holdings *holdings)
{
	return g_strdup_printf(
	    "%" G_GINT64_FORMAT " stud%s, %" G_GINT64_FORMAT " answer%s and %" G_GINT64_FORMAT " account%s",
	    holdings->studies, holdings->studies == 1 ? "y" : "ies", holdings->answers,
	    holdings->answers == 1 ? "" : "s", holdings->accounts, holdings->accounts == 1 ? "" : "s");
}
