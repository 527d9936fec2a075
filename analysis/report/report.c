#include "analysis/report/report.h"

#include "analysis/report/charts/figures.h"
#include "analysis/report/prose.h"
#include "analysis/report/reproduce.h"
#include "analysis/report/tables/result_table.h"
#include "analysis/report/view.h"
#include "base/embedded.h"
#include "base/render/template.h"

static GBytes *
render_file(const char *template_name, const cJSON *view)
{
	return g_string_free_to_bytes(template_render(template_name, view));
}

static cJSON *
render_markup(const char *template_name, const cJSON *view)
{
	g_autoptr(GString) markup = template_render(template_name, view);

	return cJSON_CreateRaw(markup->str);
}

/* Notes a table's columns for the codebook. */
static void
describe_table(const ResultTable *table, cJSON *descriptions)
{
	cJSON *description = json_append_object(descriptions);
	cJSON *columns = cJSON_AddArrayToObject(description, "columns");

	json_set_text(description, "name", table->name);
	json_set_text(description, "caption", table->caption);
	json_set_text(description, "note", table->note);
	for (const Column *column = table->columns; column->name != NULL; column++) {
		cJSON *entry = json_append_object(columns);

		json_set_text(entry, "name", column->name);
		json_set_text(entry, "heading", column->heading);
		cJSON_AddBoolToObject(entry, "has_interval", column->lower != NULL);
	}
}

/* Adds its files, and its markup to the view's `tables`. */
static void
add_table(const ResultTable *table, cJSON *view, Outputs *outputs)
{
	g_autoptr(cJSON) rows =
	    json_number_at(view, "counts.ratings") > 0 ? result_table_rows(table, view) : NULL;
	g_autoptr(cJSON) layout =
	    rows != NULL && table->most_printed > 0 ? result_table_layout(table, view, rows) : NULL;
	g_autofree char *csv = g_strdup_printf("tables/%s.csv", table->name);
	g_autofree char *latex = g_strdup_printf("tables/%s.tex", table->name);

	outputs_add(outputs, csv, rows != NULL ? result_table_csv(table, view, rows) : NULL);
	if (table->most_printed > 0)
		outputs_add(outputs, latex,
		            json_is_true(layout, "has_numbers") ? render_file("report/table.tex", layout) : NULL);
	if (rows != NULL)
		describe_table(table, json_get(view, "table_files"));
	json_set(json_get(view, "tables"), table->name,
	         layout != NULL ? render_markup("report/table.html", layout) : NULL);
}

/* Adds its file, and its markup to the view's `figures`. */
static void
add_figure(const Figure *figure, cJSON *view, Outputs *outputs)
{
	GString *svg = figure_draw(figure, view);
	g_autoptr(cJSON) layout = cJSON_CreateObject();
	g_autofree char *name = g_strdup_printf("charts/%s.svg", figure->name);

	json_set_text(layout, "title", figure->title);
	json_set_text(layout, "caption", figure->caption);
	if (svg != NULL)
		cJSON_AddRawToObject(layout, "svg", svg->str);
	json_set(json_get(view, "figures"), figure->name,
	         svg != NULL ? render_markup("report/figure.html", layout) : NULL);
	outputs_add(outputs, name, svg != NULL ? g_string_free_to_bytes(svg) : NULL);
}

static void
add_page(const Analysis *analysis, cJSON *view, Outputs *outputs)
{
	g_autoptr(GString) body = template_render("report/body.html", view);

	cJSON_AddRawToObject(view, "body", body->str);
	outputs_add(outputs, "report.html", render_file("report/report.html", view));
	if (analysis->request->item_link != NULL)
		outputs_add(outputs, REPORT_BODY, g_string_free_to_bytes(g_steal_pointer(&body)));
}

static void
report_add_files(const Analysis *analysis, Outputs *outputs)
{
	g_autoptr(cJSON) view = report_view_new(analysis);
	g_autofree char *methods = prose_of(view, "report/methods.txt");

	json_set_text(view, "methods", methods);
	cJSON_AddRawToObject(view, "style", report_style());
	cJSON_AddObjectToObject(view, "tables");
	cJSON_AddArrayToObject(view, "table_files");
	cJSON_AddObjectToObject(view, "figures");
	for (const ResultTable *table = RESULT_TABLES; table->name != NULL; table++)
		add_table(table, view, outputs);
	for (const Figure *figure = FIGURES; figure->name != NULL; figure++)
		add_figure(figure, view, outputs);
	reproduce_add_files(analysis, view, outputs);
	add_page(analysis, view, outputs);
	outputs_add(outputs, "methods.txt",
	            g_string_free_to_bytes(g_string_append_c(g_string_new(methods), '\n')));
	outputs_add(outputs, "codebook.txt", prose_wrapped(view, "report/codebook.txt"));
}

static GBytes *
json_file(const cJSON *tree)
{
	char *text = cJSON_Print(tree);
	size_t length = strlen(text);

	text[length] = '\n'; /* in place of the NUL */
	return g_bytes_new_with_free_func(text, length + 1, cJSON_free, text);
}

Outputs *
analysis_files(const Analysis *analysis)
{
	Outputs *outputs = outputs_new();
	g_autoptr(cJSON) settings = cJSON_Duplicate(json_get(analysis->summary, "settings"), true);

	if (json_is_true(analysis->summary, "simulated"))
		cJSON_AddStringToObject(settings, "note", "These settings were used on simulated ratings.");
	outputs_add(outputs, "summary.json", analysis_json(analysis));
	outputs_add(outputs, "analysis.json", json_file(settings));
	report_add_files(analysis, outputs);
	return outputs;
}

GBytes *
report_brief(const Analysis *analysis)
{
	g_autoptr(cJSON) view = report_view_new(analysis);

	return prose_wrapped(view, "report/brief.txt");
}

const char *
report_style(void)
{
	return embedded_text("templates/report/report.css");
}
