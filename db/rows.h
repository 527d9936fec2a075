/*
 * The result of a statement. Columns are read by name, spelled exactly as PostgreSQL returns it. A name that
 * the result lacks is a bug, and aborts the program.
 */
#pragma once

#include "base/json.h"

#include <stdint.h>

typedef struct pg_result Rows;

void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/* Frees the rows, and tells whether the statement succeeded. */
bool rows_discard(Rows *rows);
int rows_count(const Rows *rows);

/* NULL for SQL's null. */
const char *rows_text(const Rows *rows, int row, const char *column);
/* 0 for SQL's null. */
int64_t rows_int(const Rows *rows, int row, const char *column);
bool rows_bool(const Rows *rows, int row, const char *column);
const void *rows_bytes(const Rows *rows, int row, const char *column, size_t *length);

/* A column whose name has been looked up once, for a loop over very many rows. */
typedef struct {
	const Rows *rows;
	int index;
} Column;

Column rows_column(const Rows *rows, const char *name);
bool column_is_null(Column column, int row);
const char *column_text(Column column, int row);
int64_t column_int(Column column, int row);

/* Takes over the rows of db_query_bytes(), so that the value need not be copied. */
GBytes *rows_into_bytes(Rows *rows, int row, const char *column);
/* Takes over rows whose one cell is JSON. NULL gives NULL. */
cJSON *rows_into_json(Rows *rows);

/* The columns' names, and then all rows, as a CSV file. */
GBytes *rows_to_csv(const Rows *rows);
/* The parts of that, for a table with further columns. The caller ends each line: see base/table/csv.h. */
void rows_add_csv_names(const Rows *rows, GString *csv);
void rows_add_csv_cells(const Rows *rows, int row, GString *csv);
