#include "analysis/report/tables/result_table.h"

#include "base/table/csv.h"

#include <math.h>

#define ROWS_ON_A_PAGE 30
#define MOST_REASONS 6

cJSON *
result_table_rows(const ResultTable *table, const cJSON *view)
{
	g_autoptr(cJSON) rows =
	    table->list != NULL ? cJSON_Duplicate(json_at(view, table->list), true) : cJSON_CreateArray();

	if (table->gather != NULL)
		table->gather(view, rows);
	return rows != NULL && rows->child != NULL ? g_steal_pointer(&rows) : NULL;
}

static char *
cell_text(const Column *column, const cJSON *row, const cJSON *view)
{
	const cJSON *value = json_at(row, column->path);

	if (value == NULL)
		return g_strdup(json_reason_at(row, column->path) != NULL ? "\u2013" : "");
	if (cJSON_IsBool(value))
		return g_strdup(cJSON_IsTrue(value) ? "yes" : "no");
	if (column->kind == SHOW_METHOD && json_is_true(row, "is_headline"))
		return g_strconcat(value->valuestring, "\u00A0\u2020", NULL);
	if (cJSON_IsString(value))
		return g_strdup(value->valuestring);
	return precision_format(precision_of(view, column->unit, column->format), value->valuedouble,
	                        column->lower != NULL ? json_number_at(row, column->lower) : NAN,
	                        column->upper != NULL ? json_number_at(row, column->upper) : NAN);
}

static cJSON *
add_cell(cJSON *cells, const Column *column, const char *text)
{
	cJSON *cell = json_append_object(cells);

	cJSON_AddStringToObject(cell, "text", text);
	cJSON_AddBoolToObject(cell, "is_number", column->kind == SHOW_NUMBER);
	cJSON_AddBoolToObject(cell, "is_first", cells->child == cell);
	cJSON_AddNullToObject(cell, "link");
	return cell;
}

static void
add_row(cJSON *lines, const GPtrArray *columns, const cJSON *row, const cJSON *view)
{
	const char *item_link = json_text(view, "item_link");
	cJSON *cells = cJSON_AddArrayToObject(json_append_object(lines), "cells");

	for (guint i = 0; i < columns->len; i++) {
		const Column *column = columns->pdata[i];
		g_autofree char *text = cell_text(column, row, view);
		cJSON *cell = add_cell(cells, column, text);

		if (column->kind == SHOW_ITEM && item_link != NULL) {
			g_autofree char *encoded = g_uri_escape_string(text, NULL, false);
			g_autofree char *link = g_strconcat(item_link, encoded, NULL);

			json_set_text(cell, "link", link);
		}
	}
}

/* LaTeX can shrink a table to the page's width only if it need not break it. Returns the page's rows. */
static cJSON *
add_page(cJSON *pages)
{
	cJSON *page = json_append_object(pages);

	cJSON_AddBoolToObject(page, "is_first", pages->child == page);
	return cJSON_AddArrayToObject(page, "rows");
}

static void
note_reason(cJSON *reasons, const char *reason)
{
	if (reason != NULL && cJSON_GetArraySize(reasons) < MOST_REASONS &&
	    json_find(reasons, "reason", reason) == NULL)
		cJSON_AddStringToObject(json_append_object(reasons), "reason", reason);
}

/* The columns that have something to show. Notes why values are missing. */
static GPtrArray *
printed_columns(const ResultTable *table, const cJSON *rows, cJSON *reasons)
{
	GPtrArray *columns = g_ptr_array_new();

	for (const Column *column = table->columns; column->name != NULL; column++) {
		bool has_value = false;
		const cJSON *row;

		if (column->csv_only)
			continue;
		cJSON_ArrayForEach(row, rows) {
			has_value |= json_at(row, column->path) != NULL;
			note_reason(reasons, json_reason_at(row, column->path));
			if (column->lower != NULL)
				note_reason(reasons, json_reason_at(row, column->lower));
		}
		if (has_value)
			g_ptr_array_add(columns, (void *)column);
	}
	return columns;
}

cJSON *
result_table_layout(const ResultTable *table, const cJSON *view, const cJSON *rows)
{
	cJSON *layout = cJSON_CreateObject();
	cJSON *headings = cJSON_AddArrayToObject(layout, "headings");
	cJSON *pages = cJSON_AddArrayToObject(layout, "pages"), *lines = NULL;
	g_autoptr(GPtrArray) columns = printed_columns(table, rows, cJSON_AddArrayToObject(layout, "reasons"));
	bool has_numbers = false;
	guint printed = 0;

	for (guint i = 0; i < columns->len; i++) {
		const Column *column = columns->pdata[i];

		add_cell(headings, column, column->heading);
		has_numbers |= column->kind == SHOW_NUMBER;
	}
	for (const cJSON *row = rows->child; row != NULL && printed < table->most_printed;
	     row = row->next, printed++) {
		if (printed % ROWS_ON_A_PAGE == 0)
			lines = add_page(pages);
		add_row(lines, columns, row, view);
	}

	json_set_text(layout, "name", table->name);
	json_set_text(layout, "caption", table->caption);
	json_set_text(layout, "note", table->note);
	json_set(layout, "simulated", cJSON_Duplicate(json_get(view, "simulated"), false));
	json_set(layout, "rows_in_all",
	         (int)printed < cJSON_GetArraySize(rows) ? cJSON_CreateNumber(cJSON_GetArraySize(rows)) : NULL);
	cJSON_AddNumberToObject(layout, "rows_printed", printed);
	cJSON_AddBoolToObject(layout, "is_long", printed >= ROWS_ON_A_PAGE / 2);
	cJSON_AddBoolToObject(layout, "is_narrow", columns->len <= 4);
	cJSON_AddBoolToObject(layout, "has_numbers", has_numbers);
	return layout;
}

static void
add_csv_headings(GString *csv, const Column *column)
{
	g_autofree char *lower = g_strconcat(column->name, "_lower", NULL);
	g_autofree char *upper = g_strconcat(column->name, "_upper", NULL);

	csv_add_texts(csv, (const char *[]){ column->name, column->lower != NULL ? lower : NULL, upper, NULL });
}

static void
add_csv_cells(GString *csv, const Column *column, const cJSON *row)
{
	const cJSON *value = json_at(row, column->path);

	if (cJSON_IsString(value))
		csv_add_text(csv, value->valuestring);
	else
		csv_add_number(csv, cJSON_IsBool(value) ? cJSON_IsTrue(value) : cJSON_GetNumberValue(value));
	if (column->lower != NULL) {
		csv_add_number(csv, json_number_at(row, column->lower));
		csv_add_number(csv, json_number_at(row, column->upper));
	}
}

GBytes *
result_table_csv(const ResultTable *table, const cJSON *view, const cJSON *rows)
{
	GString *csv = g_string_new(NULL);
	bool simulated = json_is_true(view, "simulated");
	const cJSON *row;

	for (const Column *column = table->columns; column->name != NULL; column++)
		add_csv_headings(csv, column);
	if (simulated)
		csv_add_text(csv, "simulated");
	csv_end_row(csv);
	cJSON_ArrayForEach(row, rows) {
		for (const Column *column = table->columns; column->name != NULL; column++)
			add_csv_cells(csv, column, row);
		if (simulated)
			csv_add_number(csv, 1);
		csv_end_row(csv);
	}
	return csv_finish(csv);
}
