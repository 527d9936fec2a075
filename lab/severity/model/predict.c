#include "lab/severity/model/predict.h"

#include "analysis/math/numbers.h"
#include "lab/result/column_macros.h"

#define ITEMS_PRINTED 200

static const Column *const FIRST_COLUMNS =
    COLUMNS(TEXT("Item", "item", "item"), TEXT("Fault", "fault", "fault"), TEXT("Origin", "origin", "origin"),
            NUMBER("Severity", "severity", "severity", FORMAT_TWO),
            COUNT("Likeliest level", "level", "level"), TEXT("Flagged as severe", "severe", "severe"));

/* A result keeps no copy of its columns' names, so these last. */
static const char *
numbered(const char *prefix, int number)
{
	g_autofree char *name = g_strdup_printf("%s%d", prefix, number);

	return g_intern_string(name);
}

/* Returns the same table as CSV. */
static GBytes *
add_table(Result *result, const cJSON *json, Scale scale)
{
	g_autoptr(GArray) columns = g_array_new(true, true, sizeof(Column));

	for (const Column *column = FIRST_COLUMNS; column->name != NULL; column++)
		g_array_append_vals(columns, column, 1);
	for (int level = 0; level < scale_levels(scale); level++) {
		Column column = IN_CSV("", scale_level_name(scale.lowest + level), numbered("chances.", level));

		g_array_append_val(columns, column);
	}

	ResultTable definition = { "predictions",
		                       "Predicted severities, the worst first",
		                       "Severity is the mean rating that the model expects.",
		                       (Column *)columns->data,
		                       "items",
		                       NULL,
		                       ITEMS_PRINTED };
	result_add_table(result, &definition);

	g_autoptr(ReportTable) table = result_table_fill(&definition, json);
	return report_table_csv(table);
}

static void
add_item(cJSON *list, Scale scale, const cJSON *item, const Prediction *prediction)
{
	cJSON *row = json_append_object(list);

	json_set_text(row, "item", json_text(item, "item"));
	json_set_text(row, "fault", json_text(item, "fault"));
	json_set_text(row, "origin", json_text(item, "origin"));
	cJSON_AddNumberToObject(row, "severity", prediction->severity);
	cJSON_AddNumberToObject(row, "level", scale.lowest + (int)prediction->level);
	cJSON_AddBoolToObject(row, "severe", prediction->is_severe);
	cJSON_AddItemToObject(row, "chances", cJSON_CreateDoubleArray(prediction->chances, scale_levels(scale)));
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
	const char *parts[MOST_LEVELS + 1] = { NULL };
	int levels = scale_levels(model->scale);
	ChartText text = { "The predicted ratings",
		               "The share of ratings that the model expects at each level, over all items.",
		               "Share of ratings", NULL, model->simulated ? "From simulated ratings" : NULL };
	cJSON *json = cJSON_CreateObject(), *list = cJSON_CreateArray();
	Result *result = result_new("predict", "Predicted severities", json);
	Bar bar = { "All items", "" };
	double shares[MOST_LEVELS] = { 0 };
	guint severe = 0, incomplete = 0;

	for (guint i = 0; i < items->len; i++) {
		add_item(list, model->scale, items->pdata[order[i]], &predictions[order[i]]);
		severe += predictions[i].is_severe;
		incomplete += has_gap(model, items->pdata[i]);
		for (int level = 0; level < levels; level++)
			shares[level] += predictions[i].chances[level] / items->len;
	}
	for (int level = 0; level < levels; level++)
		parts[level] = numbered("Level ", model->scale.lowest + level);
	cJSON_AddBoolToObject(json, "simulated", model->simulated);
	severity_model_add_scale(model, json);
	cJSON_AddNumberToObject(json, "flagged", severe);
	cJSON_AddNumberToObject(json, "incomplete", incomplete);
	cJSON_AddItemToObject(json, "shares", cJSON_CreateDoubleArray(shares, levels));
	cJSON_AddItemToObject(json, "items", list);
	memcpy(bar.shares, shares, sizeof bar.shares);
	result_add_chart(result, "levels", &text, plot_stacked_bars(&text, parts, &bar, 1));
	*csv = add_table(result, json, model->scale);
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
