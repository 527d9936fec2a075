#include "base/table/csv.h"

#include "base/text.h"

#include <math.h>

#define GUARD '\''

/* A spreadsheet that splits at semicolons or tabs ignores our quotes, and starts a cell after any of these.
 */
static bool
may_start_cell(const char *text, const char *at)
{
	return at == text || strchr(";\t\r\n", at[-1]) != NULL;
}

/* Skips apostrophes, so that text that already starts with one gets another, and is read back unchanged. */
static bool
needs_guard(const char *text, const char *at)
{
	char first = at[strspn(at, "'")];

	return first != '\0' && strchr(at == text ? "=+-@ \t\r\n" : "=+-@", first) != NULL;
}

static bool
is_negative_number(const char *text)
{
	char *end = NULL;

	if (text[0] != '-' || !g_ascii_isdigit(text[1]))
		return false;
	g_ascii_strtod(text, &end);
	return *end == '\0';
}

void
csv_add_text(GString *csv, const char *text)
{
	if (text == NULL)
		text = "";

	bool numeric = is_negative_number(text);
	bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL || g_str_has_suffix(text, " ");

	if (quoted)
		g_string_append_c(csv, '"');
	for (const char *at = text; *at != '\0'; at++) {
		if (!numeric && may_start_cell(text, at) && needs_guard(text, at))
			g_string_append_c(csv, GUARD);
		if (*at == '"')
			g_string_append_c(csv, '"');
		g_string_append_c(csv, *at);
	}
	g_string_append(csv, quoted ? "\"," : ",");
}

void
csv_add_texts(GString *csv, const char *const *texts)
{
	for (; *texts != NULL; texts++)
		csv_add_text(csv, *texts);
}

void
csv_add_number(GString *csv, double number)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	if (isfinite(number))
		g_string_append(csv, g_ascii_formatd(digits, sizeof digits, "%.15g", number + 0.0)); /* no "-0" */
	g_string_append_c(csv, ',');
}

void
csv_end_row(GString *csv)
{
	g_return_if_fail(csv->len > 0 && csv->str[csv->len - 1] == ',');
	csv->str[csv->len - 1] = '\n';
}

GBytes *
csv_finish(GString *csv)
{
	if (!g_str_is_ascii(csv->str))
		g_string_prepend(csv, TEXT_BOM);
	return g_string_free_to_bytes(csv);
}

void
csv_remove_guards(char *text)
{
	g_autofree char *guarded = g_strdup(text);

	for (const char *at = guarded; *at != '\0'; at++) {
		if (*at != GUARD || !may_start_cell(guarded, at) || !needs_guard(guarded, at))
			*text++ = *at;
	}
	*text = '\0';
}
