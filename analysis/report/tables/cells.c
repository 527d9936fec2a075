#include "analysis/report/tables/tables.h"

const char *const VERDICT_WORDS[] = {
	[VERDICT_TOO_FEW_FAMILIES] = "too few families",
	[VERDICT_UNDECIDED] = "undecided",
	[VERDICT_EQUIVALENT] = "equivalent",
	[VERDICT_SLIGHTLY_DIFFERENT] = "slightly different",
	[VERDICT_DIFFERENT] = "different",
};

void
cell_rating(ReportTable *table, const Dataset *data, const char *heading, const char *name, Interval rating)
{
	cell_interval(table, heading, name, rating, precision_of_ratings(data));
}

void
cell_p(ReportTable *table, const char *heading, const char *name, double p, const char *reason)
{
	cell_number(table, heading, name, p, AS(FORMAT_P), reason);
}

void
cell_hidden(ReportTable *table, const char *heading, const char *name, double value)
{
	cell_number(table, heading, name, value, AS(FORMAT_PLAIN), NULL);
	cell_only_in_csv(table);
}

void
cell_application(ReportTable *table, const char *application)
{
	cell_text(table, "Application", "application", application, NULL);
}

void
cell_raters_used(ReportTable *table, bool is_unflagged)
{
	cell_text(table, "Raters used", "raters_used", is_unflagged ? "unflagged" : "all", NULL);
}

void
cells_of_gap(ReportTable *table, const Dataset *data, const char *heading, const GapTest *test)
{
	bool has_gap = !isnan(test->gap.value);

	cell_interval(table, heading, "gap", estimate_interval(test->gap), AS(FORMAT_POINTS));
	cell_number(table, "Below", "below", has_gap ? data->cuts[test->cut] : NAN, AS(FORMAT_PLAIN), NULL);
	cell_hidden(table, "The highest level below that rating", "level", has_gap ? test->cut : NAN);
}

void
cells_of_anova(ReportTable *table, const Dataset *data, const char *source, const AnovaTerm *term,
               bool is_residual)
{
	cell_text(table, "Source", "source", source, NULL);
	cell_number(table, "Sum of squares", "ss", term->ss, precision_of_squares(data, 2), term->reason);
	cell_count(table, "df", "df", term->df);
	cell_number(table, "Mean square", "ms", term->ms, precision_of_squares(data, 3), term->reason);
	cell_number(table, "F", "f", term->f, AS(FORMAT_TWO), is_residual ? NULL : term->reason);
}

void
note_what_is_severe(ReportTable *table, const Dataset *data)
{
	if (data->level_count > 0)
		report_table_note(table, "Severe is a rating of %g or more.", score_severe(data).from);
}
