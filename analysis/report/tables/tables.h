/* The report's tables. Each is a title, and a function that fills it from the results. */
#pragma once

#include "analysis/report/rating_precision.h"
#include "analysis/report/tables/report_table.h"
#include "analysis/results/results.h"

typedef struct {
	TableTitle title;
	void (*fill)(ReportTable *table, const Results *results);
} TableDefinition;

/* By their files. Each list ends in one without `fill`. */
extern const TableDefinition AGREEMENT_TABLES[], GROUP_TABLES[], COMPARISON_TABLES[], ITEM_TABLES[],
    RATER_GROUP_TABLES[];

#define USUAL_ROWS 30
#define APPENDIX_ROWS 100

#define CI95 "Brackets hold 95% confidence intervals."
#define WIDENED                                                                                              \
	" Intervals and p allow for the number of tests, so an interval excludes 0 just when p is below 0.05."

/* cells.c: what several tables have. */
extern const char *const VERDICT_WORDS[]; /* NULL for VERDICT_UNTESTABLE */

void cell_rating(ReportTable *table, const Dataset *data, const char *heading, const char *name,
                 Interval rating);
void cell_p(ReportTable *table, const char *heading, const char *name, double p, const char *reason);
void cell_hidden(ReportTable *table, const char *heading, const char *name, double value);
void cell_application(ReportTable *table, const char *application);
void cell_raters_used(ReportTable *table, bool is_unflagged);

/* The gap, and where it is. */
void cells_of_gap(ReportTable *table, const Dataset *data, const char *heading, const GapTest *test);

/* Without p. */
void cells_of_anova(ReportTable *table, const Dataset *data, const char *source, const AnovaTerm *term,
                    bool is_residual);

void note_what_is_severe(ReportTable *table, const Dataset *data);
