#include "lab/result/result.h"

#include "analysis/report/prose.h"
#include "analysis/report/report.h"
#include "base/render/template.h"
#include "lab/result/text_table.h"

#define MOST_TEXT_ROWS 30

/* A table, or else a chart. */
typedef struct {
	ResultTable *table;
	char *name, *title, *caption;
	GBytes *svg;
} Part;

struct Result {
	char *name, *title;
	cJSON *json;
	cJSON *template_values;
	GArray *parts;
	Outputs *files;
	GPtrArray *inputs;
};

static void
part_clear(void *data)
{
	Part *part = data;

	g_free(part->table);
	g_free(part->name);
	g_free(part->title);
	g_free(part->caption);
	g_bytes_unref(part->svg);
}

Result *
result_new(const char *name, const char *title, cJSON *json)
{
	Result *result = g_new(Result, 1);

	*result = (Result){ .name = g_strdup(name),
		                .title = g_strdup(title),
		                .json = json,
		                .template_values = cJSON_CreateObject(),
		                .parts = g_array_new(false, false, sizeof(Part)),
		                .files = outputs_new(),
		                .inputs = g_ptr_array_new_with_free_func(g_free) };
	g_array_set_clear_func(result->parts, part_clear);
	return result;
}

void
result_free(Result *result)
{
	g_free(result->name);
	g_free(result->title);
	cJSON_Delete(result->json);
	cJSON_Delete(result->template_values);
	g_array_unref(result->parts);
	outputs_free(result->files);
	g_ptr_array_unref(result->inputs);
	g_free(result);
}

void
result_add_template_value(Result *result, const char *name, cJSON *value)
{
	json_set(result->template_values, name, value);
}

void
result_add_table(Result *result, const ResultTable *table)
{
	size_t count = 1;

	while (table->columns[count - 1].name != NULL)
		count++;

	ResultTable *copy = g_malloc(sizeof *table + count * sizeof(Column));
	*copy = *table;
	copy->columns = memcpy(copy + 1, table->columns, count * sizeof(Column));
	g_array_append_vals(result->parts, &(Part){ .table = copy }, 1);
}

void
result_add_chart(Result *result, const char *name, const ChartText *text, GString *svg)
{
	if (svg == NULL)
		return;

	Part part = { NULL, g_strdup(name), g_strdup(text->title), g_strdup(text->description),
		          g_string_free_to_bytes(svg) };
	g_array_append_val(result->parts, part);
}

void
result_add_file(Result *result, const char *name, GBytes *content)
{
	outputs_add(result->files, name, content);
}

void
result_protect_input(Result *result, const char *path)
{
	if (path != NULL)
		g_ptr_array_add(result->inputs, g_strdup(path));
}

GBytes *
result_json(const Result *result)
{
	return json_to_bytes(result->json);
}

/* What templates and tables see. It borrows its members from the result. */
static cJSON *
view_of(const Result *result)
{
	cJSON *view = cJSON_CreateObject();
	cJSON *member;

	cJSON_ArrayForEach(member, result->template_values)
		cJSON_AddItemReferenceToObject(view, member->string, member);
	cJSON_ArrayForEach(member, result->json)
		cJSON_AddItemReferenceToObject(view, member->string, member);
	if (json_get(view, "simulated") == NULL)
		cJSON_AddFalseToObject(view, "simulated");
	return view;
}

static char *
template_name(const Result *result)
{
	return g_strdup_printf("lab/%s.txt", result->name);
}

static void
append_table(GString *text, ResultTable table, const cJSON *view)
{
	if (table.most_printed == 0)
		return;
	table.most_printed = MIN(table.most_printed, MOST_TEXT_ROWS);

	g_autoptr(ReportTable) filled = result_table_fill(&table, view);
	if (report_table_is_empty(filled))
		return;

	g_autoptr(cJSON) layout = report_table_layout(filled, NULL);
	text_table_append(g_string_append_c(text, '\n'), layout);
}

GBytes *
result_text(const Result *result)
{
	g_autoptr(cJSON) view = view_of(result);
	g_autofree char *name = template_name(result);
	g_autoptr(GBytes) words = prose_wrapped(view, name);
	GString *text = template_render("lab/stamp.txt", view);

	g_string_append_len(text, g_bytes_get_data(words, NULL), g_bytes_get_size(words));
	for (guint i = 0; i < result->parts->len; i++) {
		const ResultTable *table = g_array_index(result->parts, Part, i).table;

		if (table != NULL)
			append_table(text, *table, view);
	}
	return g_string_free_to_bytes(text);
}

static void
add_markup(cJSON *parts, const char *template, const cJSON *layout)
{
	g_autoptr(GString) markup = template_render(template, layout);

	cJSON_AddItemToArray(parts, cJSON_CreateRaw(markup->str));
}

static void
add_table(cJSON *parts, Outputs *outputs, const ResultTable *table, const cJSON *view)
{
	g_autoptr(ReportTable) filled = result_table_fill(table, view);
	g_autofree char *file = g_strdup_printf("tables/%s.csv", table->name);

	outputs_add(outputs, file, report_table_is_empty(filled) ? NULL : report_table_csv(filled));
	if (report_table_is_empty(filled) || table->most_printed == 0)
		return;

	g_autoptr(cJSON) layout = report_table_layout(filled, NULL);
	json_set(layout, "has_numbers", cJSON_CreateTrue()); /* here a table of words alone is worth printing */
	add_markup(parts, "report/table.html", layout);
}

static void
add_chart(cJSON *parts, Outputs *outputs, const Part *chart)
{
	g_autoptr(cJSON) layout = cJSON_CreateObject();
	g_autofree char *file = g_strdup_printf("charts/%s.svg", chart->name);

	json_set_text(layout, "title", chart->title);
	json_set_text(layout, "caption", chart->caption);
	cJSON_AddRawToObject(layout, "svg", g_bytes_get_data(chart->svg, NULL)); /* a GString's, so with a NUL */
	add_markup(parts, "report/figure.html", layout);
	outputs_add(outputs, file, g_bytes_ref(chart->svg));
}

static void
add_paragraphs(cJSON *list, const Result *result, const cJSON *view)
{
	g_autofree char *name = template_name(result);
	g_autoptr(GString) words = template_render(name, view);
	g_auto(GStrv) lines = g_strsplit(words->str, "\n", -1);
	cJSON *paragraph = NULL;

	for (char **line = lines; *line != NULL; line++) {
		bool is_laid_out = **line == ' ';

		if (**line == '\0') {
			paragraph = NULL;
			continue;
		}
		if (paragraph == NULL || json_is_true(paragraph, "is_laid_out") != is_laid_out) {
			paragraph = json_append_object(list);
			cJSON_AddBoolToObject(paragraph, "is_laid_out", is_laid_out);
			cJSON_AddArrayToObject(paragraph, "lines");
		}
		json_append_text(json_get(paragraph, "lines"), *line);
	}
}

/* Adds the files of its tables and charts to `outputs`. */
static GBytes *
render_page(const Result *result, Outputs *outputs)
{
	g_autoptr(cJSON) view = view_of(result);
	g_autoptr(cJSON) page = cJSON_CreateObject();
	cJSON *parts = cJSON_AddArrayToObject(page, "parts");

	json_set_text(page, "title", result->title);
	cJSON_AddBoolToObject(page, "simulated", json_is_true(view, "simulated"));
	cJSON_AddRawToObject(page, "style", report_style());
	add_paragraphs(cJSON_AddArrayToObject(page, "paragraphs"), result, view);
	for (guint i = 0; i < result->parts->len; i++) {
		const Part *part = &g_array_index(result->parts, Part, i);

		if (part->table != NULL)
			add_table(parts, outputs, part->table, view);
		else
			add_chart(parts, outputs, part);
	}
	return g_string_free_to_bytes(template_render("lab/page.html", page));
}

bool
result_path_is_page(const char *path)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);

	return g_str_has_suffix(lower, ".html");
}

char *
result_write(const Result *result, const char *path, GError **error)
{
	bool is_page = result_path_is_page(path);
	g_autofree char *folder = is_page ? g_path_get_dirname(path) : g_strdup(path);
	g_autofree char *page = is_page ? g_path_get_basename(path) : g_strconcat(result->name, ".html", NULL);
	g_autofree char *json = g_strconcat(result->name, ".json", NULL);
	g_autoptr(Outputs) outputs = outputs_new();
	g_autoptr(Outputs) unwanted = outputs_new();

	outputs_add(outputs, page, render_page(result, is_page ? unwanted : outputs));
	if (!is_page)
		outputs_add(outputs, json, result_json(result));
	for (guint i = 0; !is_page && i < result->files->files->len; i++) {
		const OutputFile *file = result->files->files->pdata[i];

		outputs_add(outputs, file->name, g_bytes_ref(file->content));
	}
	for (guint i = 0; !is_page && i < result->files->absent->len; i++)
		outputs_add(outputs, result->files->absent->pdata[i], NULL);
	for (guint i = 0; i < result->inputs->len; i++) {
		if (!outputs_protect_input(outputs, folder, result->inputs->pdata[i], error))
			return NULL;
	}
	return outputs_write(outputs, folder, error) ? g_build_filename(folder, page, NULL) : NULL;
}
