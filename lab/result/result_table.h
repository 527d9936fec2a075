/* A table of a lab command's result, defined by paths into its JSON. */
#pragma once

#include "analysis/report/tables/report_table.h"
#include "base/json_path.h"

typedef enum {
	SHOW_TEXT,
	SHOW_NUMBER,
} ColumnKind;

/* A column that no row has a value for is not printed. Why values are undefined is said below the table. */
typedef struct {
	const char *heading;
	const char *name; /* in the CSV */
	ColumnKind kind;
	const char *path; /* within a row */
	NumberFormat format;
	const char *lower, *upper; /* paths of an interval's limits, which get columns of their own in the CSV */
	bool csv_only;
} Column;

typedef struct {
	const char *name; /* of its files, and in templates */
	const char *caption;
	const char *note;
	const Column *columns; /* ending in one without a name */

	const char *list;                               /* the path of the rows in the view, or else... */
	void (*gather)(const cJSON *view, cJSON *rows); /* ...what finds them */
	guint most_printed;                             /* 0 if the table is for CSV only */
} ResultTable;

ReportTable *result_table_fill(const ResultTable *definition, const cJSON *view);
