#include "analysis/report/reproduce.h"

#include "base/json_path.h"
#include "base/render/template.h"
#include "base/table/csv.h"

#define PLAIN_COPY "tables/analysed-ratings.csv"

static GBytes *
plain_copy(const Ratings *ratings)
{
	GString *csv = g_string_new(NULL);

	csv_add_texts(csv,
	              (const char *[]){ "rater", "item", "rating", "origin", "application", "simulated", NULL });
	csv_end_row(csv);
	for (const Rating *row = ratings->rows; row < ratings->rows + ratings->count; row++) {
		const RatedItem *item = &ratings->items[row->item];

		csv_add_text(csv, ratings->raters[row->rater]);
		csv_add_text(csv, item->name);
		csv_add_number(csv, row->value);
		csv_add_text(csv, item->origin);
		csv_add_text(csv, item->application);
		csv_add_number(csv, ratings->simulated);
		csv_end_row(csv);
	}
	return csv_finish(csv);
}

/* JSON's strings and numbers are R's too, and keep a name from becoming code. */
static void
add_literal(cJSON *literals, const char *name, const cJSON *value)
{
	char *text = value != NULL ? cJSON_PrintUnformatted(value) : NULL;

	cJSON_AddRawToObject(literals, name, text != NULL ? text : "NA");
	cJSON_free(text);
}

void
reproduce_add_files(const Analysis *analysis, cJSON *view, Outputs *outputs)
{
	static const char *const LITERALS[][2] = {
		{ "icc_single", "faulty.reml.icc_single" },
		{ "icc_average", "faulty.reml.icc_average" },
		{ "icc_single_all", "reml.icc_single" },
		{ "icc_average_all", "reml.icc_average" },
		{ "b", "main.b" },
		{ "d", "main.ks.d" },
		{ "p", "main.ks.p" },
		{ "pooled", "main.pooled.mean.value" },
		{ "adjusted", "main.adjusted.mean.value" },
		{ "h", "kruskal.h" },
	};
	bool is_export = analysis->request->ratings_path == NULL;
	cJSON *literals = cJSON_AddObjectToObject(view, "r");

	for (size_t i = 0; i < G_N_ELEMENTS(LITERALS); i++)
		add_literal(literals, LITERALS[i][0], json_at(view, LITERALS[i][1]));
	json_set_text(view, "ratings_file", is_export ? "ratings.csv" : PLAIN_COPY);
	cJSON_AddBoolToObject(view, "is_export", is_export);
	outputs_add(outputs, PLAIN_COPY, is_export ? NULL : plain_copy(analysis->ratings));
	outputs_add(outputs, "reproduce.R", g_string_free_to_bytes(template_render("report/reproduce.R", view)));
}
