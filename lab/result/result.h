/*
 * A lab command's result, which can be written as JSON, as text, or as a page in the report's look.
 *
 * The words are in templates/lab/NAME.txt, which is filled from the JSON. In the terminal the tables follow
 * them. On the page, an empty line starts a paragraph, a paragraph that is indented keeps its layout, and the
 * tables and charts follow in the order in which they were added. If the JSON has `"simulated": true`, the
 * text, the page and its tables say so.
 */
#pragma once

#include "analysis/report/charts/plots.h"
#include "analysis/report/outputs.h"
#include "lab/result/result_table.h"

typedef struct Result Result;

/* Takes over the JSON, in which NaN stands for null. */
Result *result_new(const char *name, const char *title, cJSON *json);
void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

/* A value that the template and the tables see, but the JSON leaves out. Takes it over; NULL gives null. */
void result_add_template_value(Result *result, const char *name, cJSON *value);

/* The definition's texts must outlast the result. A table with no rows is left out. */
void result_add_table(Result *result, const ResultTable *table);

/* Takes over the SVG; NULL adds nothing. `text` gives the title and the caption. */
void result_add_chart(Result *result, const char *name, const ChartText *text, GString *svg);

/* One more file for the folder. Takes over the content. NULL removes an earlier run's file. */
void result_add_file(Result *result, const char *name, GBytes *content);

/* Names a file that was read, so that result_write refuses to replace it. NULL is ignored. */
void result_protect_input(Result *result, const char *path);

GBytes *result_json(const Result *result);
GBytes *result_text(const Result *result);

/*
 * A path that ends in .html gets the self-contained page alone. Any other is a folder, and gets NAME.html,
 * NAME.json, charts/, tables/ and the added files. Returns the page's path.
 */
char *result_write(const Result *result, const char *path, GError **error);

bool result_path_is_page(const char *path);
