/* How severe is each group, in each application, and by the developers' reports? */
#include "analysis/report/tables/tables.h"

typedef void GroupCells(ReportTable *table, const Dataset *data, const GroupSummary *summary);

static void
cell_origin(ReportTable *table, const Group *group)
{
	cell_text(table, "Origin", "origin", group->name, NULL);
}

static void
cells_of_means(ReportTable *table, const Dataset *data, const GroupSummary *summary)
{
	cell_rating(table, data, "Mean rating", "mean", estimate_interval(summary->mean));
	cell_interval(table, "Severe share", "severe", estimate_interval(summary->severe), AS(FORMAT_PERCENT));
}

static void
cells_of_group(ReportTable *table, const Dataset *data, const GroupSummary *summary)
{
	Scale scale = data->settings->scale;

	cell_origin(table, &summary->group);
	cell_count(table, "Items", "items", summary->group.count);
	cell_count(table, "Families", "families", summary->families);
	cell_count(table, "Ratings", "ratings", summary->ratings);
	cell_number(table, "Per item", "ratings_per_item", summary->ratings_per_item, AS(FORMAT_ONE), NULL);
	cells_of_means(table, data, summary);
	for (int level = 0; level < scale_levels(scale); level++) {
		bool is_known = summary->why_no_shares == NULL && level < (int)data->level_count;

		cell_hidden(table, "Share at that level", scale_level_name(scale.lowest + level),
		            is_known ? summary->shares[level] : NAN);
	}
}

static void
cells_of_spread(ReportTable *table, const Dataset *data, const GroupSummary *summary, bool is_corrected)
{
	const ItemSpread *spread = &summary->spread;

	cell_origin(table, &summary->group);
	cell_rating(table, data, "SD of true severity", "sd", spread->sd);
	cell_number(table, "F", "f", spread->test.f, AS(FORMAT_TWO), spread->test.reason);
	cell_hidden(table, "df of the items", "df1", spread->test.df);
	cell_hidden(table, "df of the residual", "df2", spread->error_df);
	cell_hidden(table, "p of the F test, which takes all ratings for equally noisy",
	            is_corrected ? "constant_p_holm" : "constant_p",
	            is_corrected ? spread->p_holm : spread->test.p);
	cell_finding(table, "Shown to vary", "varies", spread->varies, spread->test.reason);
	cells_of_gap(table, data, "Gap to even (points)", &summary->uniform);
	cell_p(table, "p, even", is_corrected ? "uniform_p_holm" : "uniform_p",
	       estimate_p_holm(summary->uniform.gap), summary->uniform.gap.reason);
}

static void
note_own_mix(ReportTable *table, const Results *results)
{
	if (results->applications.count > 0)
		report_table_note(table,
		                  "Each origin has its own mix of applications here, unlike in the comparisons.");
}

static void
fill_origins(ReportTable *table, const Results *results)
{
	g_autoptr(GPtrArray) groups = results_groups(results, WITH_CONTROLS);

	note_what_is_severe(table, results->data);
	note_own_mix(table, results);
	for (guint i = 0; i < groups->len; i++) {
		report_table_add_row(table);
		cells_of_group(table, results->data, groups->pdata[i]);
	}
}

static void
fill_spread(ReportTable *table, const Results *results)
{
	g_autoptr(GPtrArray) groups = results_groups(results, WITHOUT_CONTROLS);

	for (guint i = 0; i < groups->len; i++) {
		report_table_add_row(table);
		cells_of_spread(table, results->data, groups->pdata[i], false);
	}
}

static void
fill_noticed(ReportTable *table, const Results *results)
{
	g_autoptr(GPtrArray) groups = results_groups(results, WITH_CONTROLS);

	note_own_mix(table, results);
	for (guint i = 0; dataset_is_of_faults(results->data) && i < groups->len; i++) {
		const GroupSummary *summary = groups->pdata[i];

		report_table_add_row(table);
		cell_origin(table, &summary->group);
		cell_interval(table, "Noticed", "noticed", estimate_interval(summary->noticed), AS(FORMAT_PERCENT));
		cell_rating(table, results->data, "Mean rating, once noticed", "once_noticed",
		            estimate_interval(summary->once_noticed));
	}
}

static void
for_each_application(ReportTable *table, const Results *results, GroupCells *add_cells)
{
	for (guint i = 0; i < results->applications.count; i++) {
		const Application *application = &results->applications.at[i];

		for (guint origin = 0; origin < application->origin_count; origin++) {
			report_table_add_row(table);
			cell_application(table, application->name);
			add_cells(table, results->data, &application->origins[origin]);
		}
	}
}

static void
fill_application_origins(ReportTable *table, const Results *results)
{
	note_what_is_severe(table, results->data);
	for_each_application(table, results, cells_of_group);
}

static void
cells_of_corrected_spread(ReportTable *table, const Dataset *data, const GroupSummary *summary)
{
	cells_of_spread(table, data, summary, true);
}

static void
fill_application_spread(ReportTable *table, const Results *results)
{
	for_each_application(table, results, cells_of_corrected_spread);
}

static void
fill_applications(ReportTable *table, const Results *results)
{
	for (guint i = 0; i < results->applications.count; i++) {
		const Application *application = &results->applications.at[i];
		Estimate departure = results->main != NULL ? application->departure : estimate_undefined(NULL);

		report_table_add_row(table);
		cell_application(table, application->name);
		cell_rating(table, results->data, "Mean rating, above the others’", "severity",
		            estimate_interval(application->severity));
		cell_p(table, "p", "severity_p_holm", estimate_p_holm(application->severity),
		       application->severity.reason);
		cell_rating(table, results->data, "Main difference, above the others’", "departure",
		            estimate_interval(departure));
		cell_p(table, "p", "departure_p_holm", estimate_p_holm(departure), departure.reason);
	}
}

static const GroupSummary *
unflagged_group(const Unflagged *unflagged, const Group *group)
{
	for (guint i = 0; i < unflagged->data->origins->len; i++) {
		if (g_str_equal(unflagged->origins[i].group.name, group->name))
			return &unflagged->origins[i];
	}
	return group->role == ROLE_OVERALL ? &unflagged->overall : NULL;
}

static void
fill_flagged_origins(ReportTable *table, const Results *results)
{
	g_autoptr(GPtrArray) groups = results_groups(results, WITH_CONTROLS);

	note_what_is_severe(table, results->data);
	for (guint i = 0; results->unflagged != NULL && i < groups->len; i++) {
		const GroupSummary *with = groups->pdata[i],
		                   *without = unflagged_group(results->unflagged, &with->group);

		for (int is_unflagged = 0; without != NULL && is_unflagged <= 1; is_unflagged++) {
			const GroupSummary *summary = is_unflagged ? without : with;

			report_table_add_row(table);
			cell_origin(table, &summary->group);
			cell_raters_used(table, is_unflagged);
			cell_count(table, "Items", "items", summary->group.count);
			cells_of_means(table, results->data, summary);
		}
	}
}

static void
fill_survey(ReportTable *table, const Results *results)
{
	for (guint i = 0; i < results->survey.count; i++) {
		const SurveyComparison *comparison = &results->survey.comparisons[i];
		Estimate gap = comparison->distribution.gap;

		report_table_add_row(table);
		cell_origin(table, comparison->group);
		cells_of_gap(table, results->data, "Gap", &comparison->distribution);
		cell_hidden(table, "p before Holm’s correction", "p", estimate_p(gap));
		cell_p(table, "p (Holm)", "p_holm", estimate_p_holm(gap), gap.reason);
		cell_finding(table, "Shown to differ", "different", comparison->different, gap.reason);
		cell_interval(table, "Severe share, with its interval by itself", "severe",
		              estimate_interval(comparison->severe), AS(FORMAT_POINTS));
		cell_only_in_csv(table);
	}
}

#define CLEAREST " It is given where it is clearest."

/* clang-format off */
const TableDefinition GROUP_TABLES[] = {
	{ { "origins", "Ratings by origin",
	    CI95 " Each item counts once. A family is a set of related items, such as those of one scenario.", USUAL_ROWS },
	  fill_origins },
	{ { "noticed", "Was a fault noticed, and how bad was it then?",
	    CI95 " A fault counts as noticed in every rating above the lowest level.", USUAL_ROWS },
	  fill_noticed },
	{ { "spread", "Tests of equal severity and of an even spread over the levels",
	    CI95 " Items are shown to vary if the F test rejects and the interval of the SD excludes 0. "
	    "The gap is the share of ratings below a rating, minus the share that an even "
	    "spread gives." CLEAREST " Its interval and p allow for that choice.", USUAL_ROWS },
	  fill_spread },
	{ { "applications", "Each application against the others",
	    CI95 " Mean ratings are compared within origins. The main difference is that of the main comparison." WIDENED,
	    USUAL_ROWS },
	  fill_applications },
	{ { "survey", "Ratings against the developers’ reports",
	    "The gap is the share of ratings below a rating, minus the share that developers report, in percentage points. "
	    "So it is negative where the ratings are more severe." CLEAREST " " CI95 WIDENED, USUAL_ROWS },
	  fill_survey },
	{ { "flagged-origins", "Ratings by origin with and without the flagged raters", CI95, USUAL_ROWS },
	  fill_flagged_origins },
	{ { "application-origins", "Ratings by application and origin", CI95, APPENDIX_ROWS },
	  fill_application_origins },
	{ { "application-spread", "Equal severity and even spread within each application",
	    CI95 " p is corrected by Holm’s method.", APPENDIX_ROWS },
	  fill_application_spread },
	{ .fill = NULL },
};
/* clang-format on */
