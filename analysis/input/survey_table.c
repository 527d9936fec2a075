#include "analysis/input/survey_table.h"

#include "base/table/table.h"

#include <math.h>

/* An empty cell is a level with no faults. */
static bool
read_amounts(const Table *table, guint row, const int *columns, int levels, double *amounts,
             Problems *problems)
{
	bool sound = true;

	for (int level = 0; level < levels; level++) {
		sound &= table_number(table, row, columns[level], &amounts[level], problems);
		if (isnan(amounts[level]))
			amounts[level] = 0;
	}
	return sound;
}

static void
read_responses(const Table *table, const int *columns, Survey *survey, Problems *problems)
{
	int excluded = table_column(table, "excluded");
	int simulated = table_column(table, "simulated");

	for (guint row = 0; row < table->rows; row++) {
		g_autoptr(GError) error = NULL;
		double amounts[MOST_LEVELS];

		survey->simulated |= table_flag(table, row, simulated, problems);
		if (table_is_margin(table_cell(table, row, 0)))
			table_problem(table, row, problems, "this row seems to sum up the responses. Remove it.");
		else if (table_flag(table, row, excluded, problems))
			survey->excluded++;
		else if (read_amounts(table, row, columns, scale_levels(survey->scale), amounts, problems) &&
		         !survey_add(survey, amounts, &error))
			table_problem(table, row, problems, "%s", error->message);
	}
}

Survey *
survey_read(const char *name, GBytes *content, Scale scale, GError **error)
{
	const char *names[MOST_LEVELS + 1] = { NULL };

	for (int level = 0; level < scale_levels(scale); level++)
		names[level] = scale_level_name(scale.lowest + level);

	g_autoptr(Problems) problems = problems_new();
	g_autoptr(Table) table = table_read(name, content, names, problems, error);
	g_autoptr(Survey) survey = survey_new(scale);
	int columns[MOST_LEVELS];
	bool has_levels = true;

	if (table == NULL)
		return NULL;
	for (int level = 0; level < scale_levels(scale); level++) {
		columns[level] = table_require(table, names[level], problems);
		has_levels &= columns[level] != NO_COLUMN;
	}
	for (int rating = 0; rating <= GREATEST_RATING; rating++) {
		if (!scale_has(scale, rating) && table_column(table, scale_level_name(rating)) != NO_COLUMN)
			problems_add(problems, name, 0,
			             "the column \"%s\" is not on the scale, which runs from %d to %d.",
			             scale_level_name(rating), scale.lowest, scale.highest);
	}
	if (has_levels)
		read_responses(table, columns, survey, problems);
	return problems_check(problems, error) ? g_steal_pointer(&survey) : NULL;
}
