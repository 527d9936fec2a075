/* The part of table.h that reads cells as numbers and flags. */
#include "base/table/decimal_mark.h"
#include "base/table/table.h"
#include "base/text.h"

#include <math.h>

#define DIGITS "0123456789"

static bool
is_one_of(const char *text, const char *const *words)
{
	for (; *words != NULL; words++) {
		if (g_ascii_strcasecmp(text, *words) == 0)
			return true;
	}
	return false;
}

const char *
table_value(const Table *table, guint row, int column)
{
	const char *cell = table_cell(table, row, column);

	return text_may_mean_nothing(cell) ? "" : cell;
}

const char *
table_label(const Table *table, guint row, int column)
{
	const char *cell = table_cell(table, row, column);

	return table->na_is_no_text && g_str_equal(cell, "NA") ? "" : cell;
}

static bool
parse_number(const char *cell, double *number)
{
	g_autoptr(GString) plain = g_string_new(cell);
	char *end = NULL;

	g_string_replace(plain, "\u2212", "-", 1); /* the minus sign of typesetters */
	g_strdelimit(plain->str, ",", '.');
	*number = g_ascii_strtod(plain->str, &end);
	return strspn(plain->str, DIGITS "+-.eE") == plain->len && *end == '\0' && isfinite(*number);
}

/* The fast path. Up to 15 digits and their power of ten are exact, so one division rounds correctly. */
static bool
parse_plain(const char *cell, char decimal_mark, double *number)
{
	const char *digits = cell + (*cell == '-'), *end = digits, *mark = NULL;
	guint64 whole = 0, scale = 1;

	for (; end - digits < 15 && (g_ascii_isdigit(*end) || (*end == decimal_mark && mark == NULL)); end++) {
		if (*end == decimal_mark) {
			mark = end;
			continue;
		}
		whole = 10 * whole + (*end - '0');
		scale *= mark != NULL ? 10 : 1;
	}
	*number = (*cell == '-' ? -1.0 : 1.0) * whole / scale;
	return *end == '\0' && g_ascii_isdigit(*digits);
}

bool
table_number(const Table *table, guint row, int column, double *number, Problems *problems)
{
	const char *cell = table_value(table, row, column);

	if (parse_plain(cell, table->decimal_mark, number))
		return true;
	if (*cell == '\0' || is_one_of(cell, (const char *[]){ "na", "n/a", "null", NULL })) {
		*number = NAN;
		return true;
	}

	const char *mark = decimal_mark_find(cell);
	bool is_ambiguous = mark != NULL && *mark != table->decimal_mark && decimal_mark_is_ambiguous(cell, mark);
	if (!is_ambiguous && parse_number(cell, number))
		return true;

	*number = NAN;
	if (problems != NULL && is_ambiguous)
		table_problem(table, row, problems,
		              "\"%s\" in the column \"%s\" could have decimals or thousands. "
		              "Write decimals with \"%c\", and thousands with no mark.",
		              cell, table->headings[column], table->decimal_mark);
	else if (problems != NULL)
		table_problem(table, row, problems, "\"%s\" in the column \"%s\" is not a number.", cell,
		              table->headings[column]);
	return false;
}

bool
table_says_no(const Table *table, guint row, int column)
{
	const char *cell = table_cell(table, row, column);

	return *cell != '\0' && is_one_of(cell, (const char *[]){ "0", "0.0", "0,0", "false", "no", NULL });
}

bool
table_flag(const Table *table, guint row, int column, Problems *problems)
{
	const char *cell = table_value(table, row, column);

	if (*cell == '\0' || table_says_no(table, row, column))
		return false;
	if (is_one_of(cell, (const char *[]){ "1", "1.0", "1,0", "true", "yes", NULL }))
		return true;
	table_problem(table, row, problems, "\"%s\" in the column \"%s\" is neither 0 nor 1.", cell,
	              table->headings[column]);
	return false;
}
