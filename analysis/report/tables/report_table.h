/* A table of results, filled cell by cell and then written as HTML, LaTeX or CSV. */
#pragma once

#include "analysis/math/interval.h"
#include "analysis/report/precision.h"
#include "base/json.h"

typedef struct {
	const char *name; /* of its files, and in templates */
	const char *caption;
	const char *note;
	guint most_printed; /* rows; 0 if the table is for CSV only */
} TableTitle;

typedef struct ReportTable ReportTable;

/* It borrows the title's texts, and its columns' headings and names. */
ReportTable *report_table_new(TableTitle title, bool is_simulated);
void report_table_free(ReportTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportTable, report_table_free)

/* Every row must get the same columns, in the same order. */
void report_table_add_row(ReportTable *table);
bool report_table_is_empty(const ReportTable *table);

/* Adds a sentence to the note. */
void report_table_note(ReportTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * These add a cell to the last row; `name` is its column's in the CSV. A value that is NULL or NAN prints as
 * a dash if there is a reason, which is then given below the table. A column without any value is not
 * printed.
 */
void cell_text(ReportTable *table, const char *heading, const char *name, const char *text,
               const char *reason);
void cell_item(ReportTable *table, const char *item); /* a link, where the layout gets a prefix */
void cell_finding(ReportTable *table, const char *heading, const char *name, Finding finding,
                  const char *reason);
void cell_count(ReportTable *table, const char *heading, const char *name, double count);
void cell_number(ReportTable *table, const char *heading, const char *name, double value, Precision precision,
                 const char *reason);
void cell_interval(ReportTable *table, const char *heading, const char *name, Interval interval,
                   Precision precision);

/* Leaves the last cell's column out of all but the CSV. */
void cell_only_in_csv(ReportTable *table);

/* What templates/report/table.html and table.tex are filled from. `item_link` may be NULL. */
cJSON *report_table_layout(const ReportTable *table, const char *item_link);

/* For the codebook: { name, caption, note, columns: [{ name, heading, has_interval }] }. */
cJSON *report_table_describe(const ReportTable *table);

/* Full precision; shares as fractions. */
GBytes *report_table_csv(const ReportTable *table);
