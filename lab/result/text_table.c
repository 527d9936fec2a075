#include "lab/result/text_table.h"

#include "analysis/report/prose.h"
#include "base/json_path.h"
#include "base/render/escape.h"

#define GAP 2
#define WIDEST_PADDED 60 /* a longer cell shifts only its own row */

static int
width_of(const char *text)
{
	int width = 0;

	for (; *text != '\0'; text = g_utf8_next_char(text)) {
		gunichar character = g_utf8_get_char(text);

		width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
	}
	return width;
}

static GString *
words_of(const cJSON *cell)
{
	GString *words = g_string_new(NULL);

	escape_plain(words, json_text(cell, "text"));
	g_string_replace(words, "\u00A0", " ", 0);
	return words;
}

static void
widen(int *widths, const cJSON *cells)
{
	for (const cJSON *cell = cells->child; cell != NULL; cell = cell->next, widths++) {
		g_autoptr(GString) words = words_of(cell);

		*widths = MAX(*widths, MIN(width_of(words->str), WIDEST_PADDED));
	}
}

static void
append_row(GString *text, const int *widths, const cJSON *cells)
{
	g_autoptr(GString) line = g_string_new(NULL);

	for (const cJSON *cell = cells->child; cell != NULL; cell = cell->next, widths++) {
		g_autoptr(GString) words = words_of(cell);
		int padding = MAX(*widths - width_of(words->str), 0);
		int before = json_is_true(cell, "is_number") ? padding : 0;

		g_string_append_printf(line, "%*s%s%*s", GAP + before, "", words->str, padding - before, "");
	}
	g_string_append_printf(text, "%s\n", g_strchomp(line->str));
}

void
text_table_append(GString *text, const cJSON *layout)
{
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	g_autofree int *widths = g_new0(int, cJSON_GetArraySize(json_get(layout, "headings")) + 1);
	g_autoptr(GBytes) note = prose_wrapped(layout, "lab/table-note.txt");
	const cJSON *page, *row;

	g_ptr_array_add(rows, json_get(layout, "headings"));
	cJSON_ArrayForEach(page, json_get(layout, "pages")) {
		cJSON_ArrayForEach(row, json_get(page, "rows"))
			g_ptr_array_add(rows, json_get(row, "cells"));
	}
	for (guint i = 0; i < rows->len; i++)
		widen(widths, rows->pdata[i]);
	escape_plain(text, json_text_at(layout, "caption"));
	g_string_append_c(text, '\n');
	for (guint i = 0; i < rows->len; i++)
		append_row(text, widths, rows->pdata[i]);
	g_string_append_len(text, g_bytes_get_data(note, NULL), g_bytes_get_size(note));
}
