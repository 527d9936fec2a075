#include "analysis/input/conduct_columns.h"

#define MOST_CHECKS 1e6
#define MOST_MILLISECONDS 1e12

/* In any table but an export of real answers, "answered_at" may be when the whole list came in. */
ConductColumns
conduct_columns_find(const Table *table, bool is_simulated)
{
	int response_ms = table_column(table, "response_ms");

	return (ConductColumns){
		.response_ms = response_ms,
		.answered_at =
		    response_ms == NO_COLUMN || is_simulated ? NO_COLUMN : table_column(table, "answered_at"),
		.checks_shown = table_column(table, "checks_shown"),
		.checks_failed = table_column(table, "checks_failed"),
	};
}

static bool
read_amount(const Table *table, guint row, int column, double most, double *amount, Problems *problems)
{
	if (column == NO_COLUMN || !table_number(table, row, column, amount, problems))
		return false;
	if (*amount < 0 || *amount > most)
		table_problem(
		    table, row, problems, "\"%s\" in the column \"%s\" is %s. Correct it, or empty the cell.",
		    table_cell(table, row, column), table->headings[column], *amount < 0 ? "negative" : "too large");
	return *amount >= 0 && *amount <= most;
}

static void
read_arrival(const Table *table, guint row, int column, ConductLog *log)
{
	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
	g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(table_cell(table, row, column), utc);

	if (moment != NULL)
		conduct_log_arrival(log, g_date_time_to_unix(moment));
}

/* The checks need to stand in only one of a rater's rows. */
void
conduct_columns_read(const ConductColumns *columns, const Table *table, guint row, ConductLog *log,
                     Problems *problems)
{
	double amount;

	if (read_amount(table, row, columns->response_ms, MOST_MILLISECONDS, &amount, problems))
		conduct_log_time(log, amount);
	else if (columns->answered_at != NO_COLUMN)
		read_arrival(table, row, columns->answered_at, log);
	if (read_amount(table, row, columns->checks_shown, MOST_CHECKS, &amount, problems))
		log->counts.checks_shown = MAX(log->counts.checks_shown, (guint)amount);
	if (read_amount(table, row, columns->checks_failed, MOST_CHECKS, &amount, problems))
		log->counts.checks_failed = MAX(log->counts.checks_failed, (guint)amount);
}
