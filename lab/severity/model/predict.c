#include "lab/severity/model/predict.h"

#include "analysis/math/numbers.h"
#include "lab/result/column_macros.h"

#define ITEMS_PRINTED 200

static const ResultTable TABLE = {
	"predictions",
	"Predicted severities, the worst first",
	"Severity is the mean rating that the model expects.",
	COLUMNS(TEXT("Item", "item", "item"), TEXT("Fault", "fault", "fault"), TEXT("Origin", "origin", "origin"),
	        NUMBER("Severity", "severity", "severity", FORMAT_TWO),
	        COUNT("Likeliest level", "level", "level"), TEXT("Flagged as severe", "severe", "severe"),
	        IN_CSV("", "level0", "chances.0"), IN_CSV("", "level1", "chances.1"),
	        IN_CSV("", "level2", "chances.2"), IN_CSV("", "level3", "chances.3"),
	        IN_CSV("", "level4", "chances.4")),
	"items",
	NULL,
	ITEMS_PRINTED,
};

static void
add_item(cJSON *list, const cJSON *item, const Prediction *prediction)
{
	cJSON *row = json_append_object(list);

	json_set_text(row, "item", json_text(item, "item"));
	json_set_text(row, "fault", json_text(item, "fault"));
	json_set_text(row, "origin", json_text(item, "origin"));
	cJSON_AddNumberToObject(row, "severity", prediction->severity);
	cJSON_AddNumberToObject(row, "level", prediction->level);
	cJSON_AddBoolToObject(row, "severe", prediction->is_severe);
	cJSON_AddItemToObject(row, "chances", cJSON_CreateDoubleArray(prediction->chances, LEVELS));
}

static bool
has_gap(const SeverityModel *model, const cJSON *item)
{
	for (guint i = 0; i < model->terms->len; i++) {
		if (cJSON_IsNull(json_get(item, g_array_index(model->terms, Term, i).column)))
			return true;
	}
	return false;
}

static Result *
describe(const SeverityModel *model, const GPtrArray *items, const Prediction *predictions,
         const guint *order, GBytes **csv)
{
	static const char *const PARTS[] = { "Level 0", "Level 1", "Level 2", "Level 3", "Level 4", NULL };
	ChartText text = { "The predicted ratings",
		               "The share of ratings that the model expects at each level, over all items.",
		               "Share of ratings", NULL, model->simulated ? "From simulated ratings" : NULL };
	cJSON *json = cJSON_CreateObject(), *list = cJSON_CreateArray();
	Result *result = result_new("predict", "Predicted severities", json);
	Bar bar = { "All items", "" };
	guint severe = 0, incomplete = 0;

	for (guint i = 0; i < items->len; i++) {
		add_item(list, items->pdata[order[i]], &predictions[order[i]]);
		severe += predictions[i].is_severe;
		incomplete += has_gap(model, items->pdata[i]);
		for (int level = 0; level < LEVELS; level++)
			bar.shares[level] += predictions[i].chances[level] / items->len;
	}
	cJSON_AddBoolToObject(json, "simulated", model->simulated);
	cJSON_AddNumberToObject(json, "flagged", severe);
	cJSON_AddNumberToObject(json, "incomplete", incomplete);
	cJSON_AddItemToObject(json, "shares", cJSON_CreateDoubleArray(bar.shares, LEVELS));
	cJSON_AddItemToObject(json, "items", list);
	result_add_chart(result, "levels", &text, plot_stacked_bars(&text, PARTS, &bar, 1));
	result_add_table(result, &TABLE);

	g_autoptr(ReportTable) table = result_table_fill(&TABLE, json);
	*csv = report_table_csv(table);
	return result;
}

Result *
predict_items(const SeverityModel *model, const ItemValues *values, GBytes **csv, GError **error)
{
	const GPtrArray *items = values->items;
	g_autofree Prediction *predictions = g_new0(Prediction, items->len + 1);
	g_autofree double *mildness = g_new0(double, items->len + 1);

	if (items->len == 0) {
		error_set(error, ERROR_INVALID, "There is no item to predict for.");
		return NULL;
	}
	for (guint i = 0; i < items->len; i++) {
		if (!severity_model_predict(model, items->pdata[i], &predictions[i], error))
			return NULL;
		mildness[i] = -predictions[i].severity;
	}

	g_autofree guint *order = order_of(mildness, items->len);
	return describe(model, items, predictions, order, csv);
}
