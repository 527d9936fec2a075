/* What the export and the server ask of an analysis. */
#include "analysis/input/export_columns.h"
#include "analysis/input/ratings_table.h"
#include "analysis/report/report.h"
#include "base/text.h"

static char *
file_of(const char *table, Report report, bool is_simulated, const char *name)
{
	g_autoptr(AnalysisSettings) settings = analysis_settings_new();
	g_autoptr(GBytes) content = g_bytes_new(table, strlen(table));
	g_autoptr(Ratings) ratings = ratings_read("ratings.csv", content, &(RatingsLayout){ 0 }, NULL, NULL);

	ratings->simulated = is_simulated;
	g_autoptr(Results) results = results_new(ratings, NULL, settings, NULL);

	report.results = results;
	g_autoptr(Outputs) outputs = report_files(&report);
	g_auto(GStrv) names = NULL;

	g_string_free(report_body(&report, &names), true);
	g_assert_cmpuint(g_strv_length(names), ==, outputs->files->len);
	g_assert_cmpstr(((OutputFile *)outputs->files->pdata[0])->name, ==, "summary.json");
	return text_from_bytes(outputs_find(outputs, name));
}

static void
test_notes_links_and_style(void)
{
	Report report = { .notes = (const char *[]){ "Excluded: <r9>", NULL }, .item_link = "/items/" };
	g_autofree char *page =
	    file_of("rater,item,rating\nann,a/b?,1\nbob,a/b?,2\n", report, false, "report.html");
	g_autofree char *style = g_strconcat("<style>", report_style(), "</style>", NULL);

	g_assert_nonnull(strstr(page, "<li>Excluded: &lt;r9&gt;</li>"));
	g_assert_nonnull(strstr(page, "<a href=\"/items/a%2Fb%3F\">a/b?</a>"));
	g_assert_nonnull(strstr(page, style));
}

static void
test_simulated_study_without_rows(void)
{
	g_autofree char *page = file_of("rater,item,rating\n", (Report){ 0 }, true, "report.html");
	g_autofree char *summary = file_of("rater,item,rating\n", (Report){ 0 }, true, "summary.json");
	g_autoptr(cJSON) tree = cJSON_Parse(summary);

	g_assert_nonnull(strstr(page, "These ratings are simulated."));
	g_assert_true(cJSON_IsTrue(json_get(tree, "simulated")));
}

static void
test_codebook_has_every_column(void)
{
	g_autofree char *codebook =
	    file_of("rater,item,rating,language\n", (Report){ .is_export = true }, false, "codebook.txt");

	for (const char *const *column = EXPORT_COLUMNS; *column != NULL; column++) {
		g_autofree char *entry = g_strdup_printf("\n%s\n    ", *column);

		g_assert_nonnull(strstr(codebook, entry));
	}
	g_assert_nonnull(strstr(codebook, "\nlanguage\n    An attribute"));
}

static void
test_attribute_columns(void)
{
	g_auto(GStrv) columns = export_attribute_columns(
	    (const char *[]){ "response-ms", "language", "position", "item-position", NULL });

	g_assert_cmpstrv(columns, ((const char *[]){ "item_response-ms", "language", "item_item_position",
	                                             "item-position", NULL }));
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/analysis/notes-links-and-style", test_notes_links_and_style);
	g_test_add_func("/analysis/simulated-study-without-rows", test_simulated_study_without_rows);
	g_test_add_func("/analysis/codebook-has-every-column", test_codebook_has_every_column);
	g_test_add_func("/analysis/attribute-columns", test_attribute_columns);
	return g_test_run();
}
