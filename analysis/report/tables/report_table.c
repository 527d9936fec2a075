#include "analysis/report/tables/report_table.h"

#include "base/json_path.h"
#include "base/table/csv.h"

#include <math.h>

#define ROWS_ON_A_PAGE 30
#define MOST_REASONS 6

typedef struct {
	const char *heading, *name;
	enum {
		KIND_TEXT,
		KIND_ITEM,
		KIND_NUMBER,
		KIND_INTERVAL,
	} kind;
	Precision precision;
	bool is_csv_only;
} TableColumn;

typedef struct {
	const char *text;
	Interval number; /* its reason is the cell's. A finding has both a text and a number. */
} TableCell;

struct ReportTable {
	TableTitle title;
	GString *note;
	bool is_simulated;
	guint rows;
	GArray *columns;     /* TableColumn, from the first row */
	GArray *cells;       /* TableCell, row by row */
	GStringChunk *texts; /* of the cells */
};

ReportTable *
report_table_new(TableTitle title, bool is_simulated)
{
	ReportTable *table = g_new(ReportTable, 1);

	*table = (ReportTable){
		.title = title,
		.note = g_string_new(title.note),
		.is_simulated = is_simulated,
		.columns = g_array_new(false, false, sizeof(TableColumn)),
		.cells = g_array_new(false, false, sizeof(TableCell)),
		.texts = g_string_chunk_new(1024),
	};
	return table;
}

void
report_table_free(ReportTable *table)
{
	g_string_free(table->note, true);
	g_array_unref(table->columns);
	g_array_unref(table->cells);
	g_string_chunk_free(table->texts);
	g_free(table);
}

void
report_table_add_row(ReportTable *table)
{
	g_assert(table->cells->len == table->rows * table->columns->len);
	table->rows++;
}

bool
report_table_is_empty(const ReportTable *table)
{
	return table->rows == 0;
}

void
report_table_note(ReportTable *table, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_string_append_vprintf(g_string_append(table->note, table->note->len > 0 ? " " : ""), format, arguments);
	va_end(arguments);
}

static void
add_cell(ReportTable *table, TableColumn column, const char *text, Interval number)
{
	TableCell cell = { text != NULL ? g_string_chunk_insert(table->texts, text) : NULL, number };

	if (number.reason != NULL)
		cell.number.reason = g_string_chunk_insert_const(table->texts, number.reason);
	if (table->rows == 1)
		g_array_append_val(table->columns, column);
	g_array_append_val(table->cells, cell);
}

void
cell_text(ReportTable *table, const char *heading, const char *name, const char *text, const char *reason)
{
	add_cell(table, (TableColumn){ heading, name, KIND_TEXT }, text, (Interval){ NAN, .reason = reason });
}

void
cell_item(ReportTable *table, const char *item)
{
	add_cell(table, (TableColumn){ "Item", "item", KIND_ITEM }, item, (Interval){ NAN });
}

void
cell_finding(ReportTable *table, const char *heading, const char *name, Finding finding, const char *reason)
{
	if (finding == FINDING_UNKNOWN)
		cell_text(table, heading, name, NULL, reason);
	else
		add_cell(table, (TableColumn){ heading, name, KIND_TEXT }, finding == FINDING_YES ? "yes" : "no",
		         (Interval){ finding == FINDING_YES });
}

void
cell_number(ReportTable *table, const char *heading, const char *name, double value, Precision precision,
            const char *reason)
{
	add_cell(table, (TableColumn){ heading, name, KIND_NUMBER, precision }, NULL,
	         (Interval){ value, NAN, NAN, reason });
}

void
cell_count(ReportTable *table, const char *heading, const char *name, double count)
{
	cell_number(table, heading, name, count, AS(FORMAT_COUNT), NULL);
}

void
cell_interval(ReportTable *table, const char *heading, const char *name, Interval interval,
              Precision precision)
{
	add_cell(table, (TableColumn){ heading, name, KIND_INTERVAL, precision }, NULL, interval);
}

void
cell_only_in_csv(ReportTable *table)
{
	if (table->rows == 1)
		g_array_index(table->columns, TableColumn, table->columns->len - 1).is_csv_only = true;
}

static const TableColumn *
column_at(const ReportTable *table, guint column)
{
	return &g_array_index(table->columns, TableColumn, column);
}

static const TableCell *
cell_at(const ReportTable *table, guint row, guint column)
{
	return &g_array_index(table->cells, TableCell, row * table->columns->len + column);
}

static bool
has_value(const TableCell *cell)
{
	return cell->text != NULL || isfinite(cell->number.value);
}

static char *
words_of(const TableColumn *column, const TableCell *cell)
{
	if (!has_value(cell))
		return g_strdup(cell->number.reason != NULL ? "\u2013" : "");
	if (cell->text != NULL)
		return g_strdup(cell->text);
	return precision_format(column->precision, cell->number.value, cell->number.lower, cell->number.upper);
}

static cJSON *
lay_out_cell(cJSON *cells, const TableColumn *column, const char *text)
{
	cJSON *cell = json_append_object(cells);

	cJSON_AddStringToObject(cell, "text", text);
	cJSON_AddBoolToObject(cell, "is_number", column->kind >= KIND_NUMBER);
	cJSON_AddBoolToObject(cell, "is_first", cells->child == cell);
	cJSON_AddNullToObject(cell, "link");
	return cell;
}

static void
lay_out_row(cJSON *lines, const ReportTable *table, guint row, const GArray *printed, const char *item_link)
{
	cJSON *cells = cJSON_AddArrayToObject(json_append_object(lines), "cells");

	for (guint i = 0; i < printed->len; i++) {
		const TableColumn *column = column_at(table, g_array_index(printed, guint, i));
		g_autofree char *text = words_of(column, cell_at(table, row, g_array_index(printed, guint, i)));
		cJSON *cell = lay_out_cell(cells, column, text);

		if (column->kind == KIND_ITEM && item_link != NULL) {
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

/* The indexes of the columns that have something to show. Notes why values are missing. */
static GArray *
printed_columns(const ReportTable *table, cJSON *reasons)
{
	GArray *printed = g_array_new(false, false, sizeof(guint));

	for (guint column = 0; column < table->columns->len; column++) {
		bool is_shown = false;

		for (guint row = 0; row < table->rows && !column_at(table, column)->is_csv_only; row++) {
			const TableCell *cell = cell_at(table, row, column);

			is_shown |= has_value(cell);
			if (!has_value(cell) ||
			    (column_at(table, column)->kind == KIND_INTERVAL && isnan(cell->number.lower)))
				note_reason(reasons, cell->number.reason);
		}
		if (is_shown)
			g_array_append_val(printed, column);
	}
	return printed;
}

static cJSON *
title_to_json(const ReportTable *table)
{
	cJSON *object = cJSON_CreateObject();

	json_set_text(object, "name", table->title.name);
	json_set_text(object, "caption", table->title.caption);
	json_set_text(object, "note", table->note->str);
	return object;
}

cJSON *
report_table_layout(const ReportTable *table, const char *item_link)
{
	cJSON *layout = title_to_json(table);
	cJSON *headings = cJSON_AddArrayToObject(layout, "headings");
	cJSON *pages = cJSON_AddArrayToObject(layout, "pages"), *lines = NULL;
	g_autoptr(GArray) printed = printed_columns(table, cJSON_AddArrayToObject(layout, "reasons"));
	guint rows = MIN(table->rows, table->title.most_printed);
	bool has_numbers = false;

	for (guint i = 0; i < printed->len; i++) {
		const TableColumn *column = column_at(table, g_array_index(printed, guint, i));

		lay_out_cell(headings, column, column->heading);
		has_numbers |= column->kind >= KIND_NUMBER;
	}
	for (guint row = 0; row < rows; row++) {
		if (row % ROWS_ON_A_PAGE == 0)
			lines = add_page(pages);
		lay_out_row(lines, table, row, printed, item_link);
	}
	cJSON_AddBoolToObject(layout, "simulated", table->is_simulated);
	json_set(layout, "rows_in_all", rows < table->rows ? cJSON_CreateNumber(table->rows) : NULL);
	cJSON_AddNumberToObject(layout, "rows_printed", rows);
	cJSON_AddBoolToObject(layout, "is_long", rows >= ROWS_ON_A_PAGE / 2);
	cJSON_AddBoolToObject(layout, "is_narrow", printed->len <= 4);
	cJSON_AddBoolToObject(layout, "has_numbers", has_numbers);
	return layout;
}

cJSON *
report_table_describe(const ReportTable *table)
{
	cJSON *description = title_to_json(table);
	cJSON *columns = cJSON_AddArrayToObject(description, "columns");

	for (guint i = 0; i < table->columns->len; i++) {
		cJSON *entry = json_append_object(columns);

		json_set_text(entry, "name", column_at(table, i)->name);
		json_set_text(entry, "heading", column_at(table, i)->heading);
		cJSON_AddBoolToObject(entry, "has_interval", column_at(table, i)->kind == KIND_INTERVAL);
	}
	return description;
}

static void
add_csv_headings(GString *csv, const TableColumn *column)
{
	g_autofree char *lower = g_strconcat(column->name, "_lower", NULL);
	g_autofree char *upper = g_strconcat(column->name, "_upper", NULL);

	csv_add_texts(
	    csv, (const char *[]){ column->name, column->kind == KIND_INTERVAL ? lower : NULL, upper, NULL });
}

static void
add_csv_cells(GString *csv, const TableColumn *column, const TableCell *cell)
{
	if (isnan(cell->number.value))
		csv_add_text(csv, cell->text);
	else
		csv_add_number(csv, cell->number.value + 0.0); /* never -0 */
	if (column->kind == KIND_INTERVAL) {
		csv_add_number(csv, cell->number.lower + 0.0);
		csv_add_number(csv, cell->number.upper + 0.0);
	}
}

GBytes *
report_table_csv(const ReportTable *table)
{
	GString *csv = g_string_new(NULL);

	for (guint column = 0; column < table->columns->len; column++)
		add_csv_headings(csv, column_at(table, column));
	if (table->is_simulated)
		csv_add_text(csv, "simulated");
	csv_end_row(csv);
	for (guint row = 0; row < table->rows; row++) {
		for (guint column = 0; column < table->columns->len; column++)
			add_csv_cells(csv, column_at(table, column), cell_at(table, row, column));
		if (table->is_simulated)
			csv_add_number(csv, 1);
		csv_end_row(csv);
	}
	return csv_finish(csv);
}
