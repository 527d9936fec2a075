#include "db/rows.h"

#include "base/table/csv.h"

#include <libpq-fe.h>

void
rows_free(Rows *rows)
{
	PQclear(rows);
}

bool
rows_discard(Rows *rows)
{
	bool succeeded = rows != NULL;

	PQclear(rows);
	return succeeded;
}

int
rows_count(const Rows *rows)
{
	return PQntuples(rows);
}

/* PQfnumber() would fold the name's case on every call. */
Column
rows_column(const Rows *rows, const char *name)
{
	for (int index = 0, count = PQnfields(rows); index < count; index++) {
		if (strcmp(PQfname(rows, index), name) == 0)
			return (Column){ rows, index };
	}
	g_error("The query returns no column \"%s\".", name);
}

bool
column_is_null(Column column, int row)
{
	return PQgetisnull(column.rows, row, column.index);
}

const char *
column_text(Column column, int row)
{
	return column_is_null(column, row) ? NULL : PQgetvalue(column.rows, row, column.index);
}

int64_t
column_int(Column column, int row)
{
	return g_ascii_strtoll(PQgetvalue(column.rows, row, column.index), NULL, 10);
}

const char *
rows_text(const Rows *rows, int row, const char *column)
{
	return column_text(rows_column(rows, column), row);
}

int64_t
rows_int(const Rows *rows, int row, const char *column)
{
	return column_int(rows_column(rows, column), row);
}

bool
rows_bool(const Rows *rows, int row, const char *column)
{
	return g_strcmp0(rows_text(rows, row, column), "t") == 0;
}

const void *
rows_bytes(const Rows *rows, int row, const char *column, size_t *length)
{
	int index = rows_column(rows, column).index;

	*length = PQgetlength(rows, row, index);
	return PQgetvalue(rows, row, index);
}

GBytes *
rows_into_bytes(Rows *rows, int row, const char *column)
{
	size_t length;
	const void *bytes = rows_bytes(rows, row, column, &length);

	return g_bytes_new_with_free_func(bytes, length, (GDestroyNotify)rows_free, rows);
}

cJSON *
rows_into_json(Rows *rows)
{
	if (rows == NULL)
		return NULL;
	g_assert(PQnfields(rows) == 1);

	cJSON *json = cJSON_Parse(PQgetvalue(rows, 0, 0));
	PQclear(rows);
	return json;
}

void
rows_add_csv_names(const Rows *rows, GString *csv)
{
	for (int index = 0, count = PQnfields(rows); index < count; index++)
		csv_add_text(csv, PQfname(rows, index));
}

void
rows_add_csv_cells(const Rows *rows, int row, GString *csv)
{
	for (int index = 0, count = PQnfields(rows); index < count; index++)
		csv_add_text(csv, column_text((Column){ rows, index }, row));
}

GBytes *
rows_to_csv(const Rows *rows)
{
	GString *csv = g_string_new(NULL);

	rows_add_csv_names(rows, csv);
	csv_end_row(csv);
	for (int row = 0; row < rows_count(rows); row++) {
		rows_add_csv_cells(rows, row, csv);
		csv_end_row(csv);
	}
	return csv_finish(csv);
}
