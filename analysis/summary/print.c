#include "analysis/summary/summary.h"

#include <math.h>

/* Like "%.15g", which is ten times slower. */
static void
append_number(GString *out, double value)
{
	char buffer[G_ASCII_DTOSTR_BUF_SIZE], *end = buffer + sizeof buffer, *start = end;
	double size = fabs(value);
	long double scaled = size;
	int decimals = 0;

	if (size != 0 && (size < 1e-4 || size >= 1e14)) {
		g_string_append(out, g_ascii_formatd(buffer, sizeof buffer, "%.15g", value));
		return;
	}
	for (; size != (gint64)size && scaled < 1e14L; decimals++)
		scaled *= 10;
	gint64 digits = llrintl(scaled);

	for (; decimals > 0 && digits % 10 == 0; decimals--)
		digits /= 10;
	for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
		if (place == decimals && place > 0)
			*--start = '.';
		*--start = '0' + digits % 10;
	}
	if (value < 0)
		*--start = '-';
	g_string_append_len(out, start, end - start);
}

static void
append_plain(GString *out, const cJSON *value)
{
	/* An escape takes six bytes at most. */
	gsize start = out->len, room = 16 + (cJSON_IsString(value) ? 6 * strlen(value->valuestring) : 0);

	g_string_set_size(out, start + room);
	cJSON_PrintPreallocated((cJSON *)value, out->str + start, room, false);
	g_string_truncate(out, start + strlen(out->str + start));
}

static void
append_break(GString *out, int depth)
{
	g_string_append_c(out, '\n');
	for (int i = 0; i < 2 * depth; i++)
		g_string_append_c(out, ' ');
}

static void
append_value(GString *out, const cJSON *value, int depth)
{
	const char *brackets = cJSON_IsArray(value) ? "[]" : "{}";
	const cJSON *member;
	bool nested = false;

	if (value->child == NULL) {
		if (cJSON_IsNumber(value))
			append_number(out, value->valuedouble);
		else
			append_plain(out, value);
		return;
	}
	cJSON_ArrayForEach(member, value)
		nested |= member->child != NULL;
	g_string_append_c(out, brackets[0]);
	cJSON_ArrayForEach(member, value) {
		if (nested)
			append_break(out, depth + 1);
		if (member->string != NULL) { /* no key comes from the data, so none needs escaping */
			g_string_append_c(out, '"');
			g_string_append(out, member->string);
			g_string_append_len(out, "\": ", 3);
		}
		append_value(out, member, depth + 1);
		if (member->next != NULL)
			g_string_append_len(out, ", ", nested ? 1 : 2);
	}
	if (nested)
		append_break(out, depth);
	g_string_append_c(out, brackets[1]);
}

GBytes *
summary_print(const cJSON *summary)
{
	GString *out = g_string_new(NULL);

	append_value(out, summary, 0);
	g_string_append_c(out, '\n');
	return g_string_free_to_bytes(out);
}
