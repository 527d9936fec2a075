/* A table of results, defined once and rendered as HTML, LaTeX and CSV. */
#pragma once

#include "analysis/report/precision.h"
#include "base/json_path.h"

typedef enum {
	SHOW_TEXT,
	SHOW_ITEM,   /* a link, where the request gives a prefix */
	SHOW_METHOD, /* marked with a dagger in a row that `is_headline` */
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
	Unit unit;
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

/* Ending in one without a name. */
extern const ResultTable RESULT_TABLES[];

/* NULL if there are none. */
cJSON *result_table_rows(const ResultTable *table, const cJSON *view);

/* What templates/report/table.html and table.tex are filled from. */
cJSON *result_table_layout(const ResultTable *table, const cJSON *view, const cJSON *rows);

/* Full precision; shares as fractions. */
GBytes *result_table_csv(const ResultTable *table, const cJSON *view, const cJSON *rows);
