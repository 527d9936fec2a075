#include "lab/severity/model/train.h"

#include "base/text.h"
#include "lab/result/column_macros.h"
#include "lab/severity/model/held_out.h"
#include "lab/severity/model/weight_intervals.h"

#define MOST_ORIGINS 8
#define MOST_POINTS 1500 /* in a chart */
#define ROWS_PRINTED MOST_TERMS

#define SCHEME TEXT("Held out", "held_out", "held_out"), TEXT("Origin", "origin", "origin")
#define SHARE(heading, name, path) NUMBER(heading, name, path, FORMAT_PERCENT)

static const ResultTable TABLES[] = {
	{ "weights", "The model's weights",
	  "Log odds of a higher rating, for one standard deviation more or for having the word; 95% intervals.",
	  COLUMNS(TEXT("Term", "term", "term"), SUFFIXED("Weight", "weight", "weight", FORMAT_TWO),
	          NUMBER("For predicting", "model_weight", "model_weight", FORMAT_TWO),
	          NUMBER("Mean", "mean", "mean", FORMAT_TWO), NUMBER("SD", "sd", "sd", FORMAT_TWO),
	          COUNT("Items without it", "missing", "missing")),
	  "weights", NULL, ROWS_PRINTED },
	{ "agreement", "How often a rater's level is matched",
	  "By the model, by another rater of the item, and by a constant guess. \u00B11 allows one level off.",
	  COLUMNS(SCHEME, COUNT("Ratings", "ratings", "ratings"), SHARE("Model", "model", "model.agreement"),
	          SHARE("Rater", "people", "people.agreement"),
	          SHARE("Constant", "constant", "constant.agreement"),
	          SHARE("Model \u00B11", "model_within_one", "model.within_one"),
	          SHARE("Rater \u00B11", "people_within_one", "people.within_one"),
	          SHARE("Constant \u00B11", "constant_within_one", "constant.within_one")),
	  "evaluation", NULL, ROWS_PRINTED },
};

static void
add_severe_table(Result *result, Scale scale)
{
	g_autofree char *note = g_strdup_printf(
	    "A fault is severe if at least half of its ratings are %d or more.", scale.severe_from);
	ResultTable table = { "severe",
		                  "Severe faults missed, and mild ones cleared",
		                  g_intern_string(note),
		                  COLUMNS(SCHEME, COUNT("Severe", "severe", "severe"),
		                          COUNT("Model misses", "model_missed", "model.severe_missed"),
		                          COUNT("Constant misses", "constant_missed", "constant.severe_missed"),
		                          COUNT("Mild", "mild", "mild"),
		                          COUNT("Model clears", "model_cleared", "model.mild_cleared"),
		                          COUNT("Constant clears", "constant_cleared", "constant.mild_cleared")),
		                  "evaluation",
		                  NULL,
		                  ROWS_PRINTED };

	result_add_table(result, &table);
}

static const char *
stamp_of(const Training *training)
{
	return training->ratings->simulated ? "Simulated ratings" : NULL;
}

static void
add_weights(Result *result, cJSON *json, const Training *training, const SeverityModel *model)
{
	ChartText text = { "The model's weights",
		               "A weight above zero goes with higher ratings, other terms being equal.",
		               "Log odds of a higher rating", NULL, stamp_of(training) };
	guint count = model->terms->len, cuts = scale_levels(model->scale) - 1;
	g_autofree Interval *intervals = weight_intervals(training, model);
	g_autofree ForestRow *rows = g_new(ForestRow, count);
	cJSON *list = cJSON_AddArrayToObject(json, "weights");

	for (guint i = 0; i < count; i++) {
		const Term *term = &g_array_index(model->terms, Term, i);
		g_autofree char *label = term_label(term);
		cJSON *row = json_append_object(list);

		rows[i] = (ForestRow){ cJSON_AddStringToObject(row, "term", label)->valuestring, intervals[i].value,
			                   intervals[i].lower, intervals[i].upper };
		cJSON_AddNumberToObject(row, "weight", rows[i].estimate);
		json_set(row, "weight_lower", intervals[i].reason == NULL ? cJSON_CreateNumber(rows[i].lower) : NULL);
		cJSON_AddNumberToObject(row, "weight_upper", rows[i].upper);
		if (intervals[i].reason != NULL)
			json_set_text(row, "weight_lower_reason", intervals[i].reason);
		if (training->application_count > 1)
			cJSON_AddNumberToObject(row, "model_weight", severity_model_weights(model)[i]);
		cJSON_AddNumberToObject(row, "mean", term->mean);
		json_set(row, "sd", term->word == NULL ? cJSON_CreateNumber(term->unit) : NULL);
		json_set(row, "missing", training->missing[i] > 0 ? cJSON_CreateNumber(training->missing[i]) : NULL);
	}
	cJSON_AddItemToObject(json, "thresholds", cJSON_CreateDoubleArray(model->parameters, cuts));
	result_add_chart(result, "weights", &text,
	                 plot_forest(&text, &(Forest){ rows, count, 0, { FORMAT_TWO } }));
}

/* None if there are more than MOST_ORIGINS, since the column then means something else. */
static GPtrArray *
origins_of(const Ratings *ratings)
{
	GPtrArray *origins = g_ptr_array_new();

	for (guint item = 0; item < ratings->item_count && origins->len <= MOST_ORIGINS; item++) {
		const char *origin = ratings->items[item].origin;

		if (origin != NULL && !g_ptr_array_find_with_equal_func(origins, origin, g_str_equal, NULL))
			g_ptr_array_add(origins, (char *)origin);
	}
	if (origins->len > MOST_ORIGINS)
		g_ptr_array_set_size(origins, 0);
	g_ptr_array_sort(origins, compare_texts);
	return origins;
}

static void
add_scatter(Result *result, const Training *training, const HeldOutPrediction *predictions)
{
	ChartText text = { "Predicted and rated severity",
		               "Each square is a faulty item, predicted by a model that did not learn from it.",
		               "Predicted mean rating", "Mean rating", stamp_of(training) };
	const Ratings *ratings = training->ratings;
	g_autofree double *x = g_new0(double, ratings->item_count), *y = g_new0(double, ratings->item_count);
	guint count = 0, stride = ratings->item_count / MOST_POINTS + 1;
	const double ends[] = { training->scale.lowest, training->scale.highest };

	for (guint i = 0, seen = 0; i < ratings->count; i++) {
		guint item = ratings->rows[i].item;

		if (!training->is_faulty[item] || item % stride != 0)
			continue;
		if (i == 0 || item != ratings->rows[i - 1].item) {
			x[count++] = predictions[i].severity;
			seen = 0;
		}
		y[count - 1] += (training->scale.lowest + ratings->rows[i].value - y[count - 1]) / ++seen;
	}

	Line lines[] = { { "Items", x, y, count, LINE_POINTS }, { "Equal", ends, ends, 2, LINE_STRAIGHT } };
	result_add_chart(result, "predicted", &text, plot_lines(&text, &(Lines){ lines, G_N_ELEMENTS(lines) }));
}

static void
add_evaluation(Result *result, cJSON *json, const Training *training, double recall, guint seed)
{
	static const char *const NAMES[] = {
		[HOLD_ITEMS] = "items", [HOLD_RATERS] = "raters", [HOLD_ITEMS | HOLD_RATERS] = "both"
	};
	g_autoptr(GPtrArray) origins = origins_of(training->ratings);
	cJSON *list = cJSON_AddArrayToObject(json, "evaluation");

	g_ptr_array_insert(origins, 0, NULL);
	for (HoldOut held = HOLD_ITEMS | HOLD_RATERS; held > 0; held--) {
		g_autofree HeldOutPrediction *predictions = held_out_predict(training, held, recall, seed);

		for (guint i = 0; predictions != NULL && i < origins->len; i++) {
			cJSON *row = json_append_object(list);

			cJSON_AddStringToObject(row, "held_out", NAMES[held]);
			cJSON_AddStringToObject(row, "origin", i > 0 ? origins->pdata[i] : "all faults");
			held_out_score(row, training, predictions, origins->pdata[i]);
		}
		if (predictions != NULL && held == HOLD_ITEMS)
			add_scatter(result, training, predictions);
	}
	result_add_template_value(result, "headline", cJSON_Duplicate(list->child, true));
}

Result *
train_model(const Training *training, double recall, guint seed, SeverityModel **model)
{
	cJSON *json = cJSON_CreateObject();
	Result *result = result_new("train", "A severity model", json);

	*model = training_fit(training, NULL, recall);
	cJSON_AddBoolToObject(json, "simulated", training->ratings->simulated);
	severity_model_add_scale(*model, json);
	cJSON_AddNumberToObject(json, "faulty_items", training->faulty_count);
	cJSON_AddNumberToObject(json, "raters", training->ratings->rater_count);
	cJSON_AddNumberToObject(json, "applications", training->application_count);
	cJSON_AddNumberToObject(json, "catch", recall);
	cJSON_AddItemToObject(json, "left_out", cJSON_Duplicate(training->left_out, true));
	add_weights(result, json, training, *model);
	add_evaluation(result, json, training, recall, seed);
	for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++)
		result_add_table(result, &TABLES[i]);
	add_severe_table(result, training->scale);
	return result;
}
