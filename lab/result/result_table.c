#include "lab/result/result_table.h"

static cJSON *
rows_of(const ResultTable *table, const cJSON *view)
{
	cJSON *rows =
	    table->list != NULL ? cJSON_Duplicate(json_at(view, table->list), true) : cJSON_CreateArray();

	if (table->gather != NULL)
		table->gather(view, rows);
	return rows;
}

static void
add_cell(ReportTable *table, const Column *column, const cJSON *row)
{
	const cJSON *value = json_at(row, column->path);
	const char *reason = json_reason_at(row, column->path);

	if (cJSON_IsBool(value))
		cell_finding(table, column->heading, column->name, finding_of(true, cJSON_IsTrue(value)), NULL);
	else if (column->kind == SHOW_TEXT)
		cell_text(table, column->heading, column->name, cJSON_GetStringValue(value), reason);
	else if (column->lower != NULL)
		cell_interval(table, column->heading, column->name,
		              (Interval){ cJSON_GetNumberValue(value), json_number_at(row, column->lower),
		                          json_number_at(row, column->upper),
		                          reason != NULL ? reason : json_reason_at(row, column->lower) },
		              AS(column->format));
	else
		cell_number(table, column->heading, column->name, cJSON_GetNumberValue(value), AS(column->format),
		            reason);
	if (column->csv_only)
		cell_only_in_csv(table);
}

ReportTable *
result_table_fill(const ResultTable *definition, const cJSON *view)
{
	TableTitle title = { definition->name, definition->caption, definition->note, definition->most_printed };
	ReportTable *table = report_table_new(title, json_is_true(view, "simulated"));
	g_autoptr(cJSON) rows = rows_of(definition, view);
	const cJSON *row;

	cJSON_ArrayForEach(row, rows) {
		report_table_add_row(table);
		for (const Column *column = definition->columns; column->name != NULL; column++)
			add_cell(table, column, row);
	}
	return table;
}
