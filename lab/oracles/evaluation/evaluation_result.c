#include "lab/oracles/evaluation/evaluation_result.h"
#include "lab/oracles/evaluation/pairs.h"

#include <math.h>

static const ResultTable SCORES = {
	"oracles",
	"Each oracle against the labels",
	"The default is " ORACLE_DEFAULT
	". The interval of F1 is 95%, from resampling whole faults. False: alarms on harmless pairs. Other: alarms on the pairs that are counted apart. An "
	"oracle saves effort over diff when looking at a pair costs more than Look/miss times what a missed fault does.",
	(const Column[]){
	    { "Oracle", "oracle", SHOW_TEXT, "oracle" },
	    { "Found", "found", SHOW_NUMBER, "found", FORMAT_COUNT, .csv_only = true },
	    { "Precision", "precision", SHOW_NUMBER, "precision", FORMAT_THREE },
	    { "Recall", "recall", SHOW_NUMBER, "recall", FORMAT_THREE },
	    { "F1", "f1", SHOW_NUMBER, "f1", FORMAT_THREE, "f1_lower", "f1_upper" },
	    { "Missed", "missed", SHOW_NUMBER, "missed", FORMAT_COUNT },
	    { "False", "false_alarms", SHOW_NUMBER, "false_alarms", FORMAT_COUNT },
	    { "Other", "other_alarms", SHOW_NUMBER, "other_alarms", FORMAT_COUNT },
	    { "Look/miss", "look_to_miss", SHOW_NUMBER, "look_to_miss", FORMAT_THREE },
	    { 0 },
	},
	.list = "oracles",
	.most_printed = PAIRS_MOST_ORACLES + 1,
};

static void
gather_kinds(const cJSON *view, cJSON *rows)
{
	const cJSON *oracle, *kind;

	cJSON_ArrayForEach(oracle, json_get(view, "oracles"))
		cJSON_ArrayForEach(kind, json_get(oracle, "kinds"))
			json_set_text(json_append_copy(rows, kind), "oracle", json_text(oracle, "oracle"));
}

static const ResultTable KINDS = {
	"kinds",
	"Alarms in each kind of pair",
	.columns =
	    (const Column[]){
	        { "Oracle", "oracle", SHOW_TEXT, "oracle" },
	        { "Kind", "kind", SHOW_TEXT, "kind" },
	        { "Label", "label", SHOW_TEXT, "label" },
	        { "Pairs", "pairs", SHOW_NUMBER, "pairs", FORMAT_COUNT },
	        { "Alarms", "alarms", SHOW_NUMBER, "alarms", FORMAT_COUNT },
	        { 0 },
	    },
	.gather = gather_kinds,
};

static const ResultTable WEIGHTS = {
	"features",
	"The learned comparator's features: analysis of variance",
	"A positive weight speaks for a fault. F tests leaving that one feature out; it is undefined for a feature that is "
	"constant or that others determine, and for a perfect fit. The pages of one fault are alike, so p is too small: "
	"read F as a ranking.",
	(const Column[]){
	    { "Feature", "feature", SHOW_TEXT, "feature" },
	    { "Weight", "weight", SHOW_NUMBER, "weight", FORMAT_THREE },
	    { "F", "f", SHOW_NUMBER, "f", FORMAT_ONE },
	    { "p", "p", SHOW_NUMBER, "p", FORMAT_P },
	    { 0 },
	},
	.list = "comparator.features",
	.most_printed = FEATURES,
};

static const ChartText F1_CHART = { "F1 of each oracle", "With 95% intervals from resampling whole faults.",
	                                "F1" };

static GString *
plot_f1(const cJSON *oracles)
{
	g_autofree ForestRow *rows = g_new(ForestRow, cJSON_GetArraySize(oracles));
	Forest forest = { rows, .precision = { FORMAT_THREE } };
	const cJSON *oracle;

	cJSON_ArrayForEach(oracle, oracles) {
		if (!isnan(json_number_at(oracle, "f1")))
			rows[forest.count++] =
			    (ForestRow){ json_text(oracle, "oracle"), json_number_at(oracle, "f1"),
				             json_number_at(oracle, "f1_lower"), json_number_at(oracle, "f1_upper") };
	}
	return forest.count > 0 ? plot_forest(&F1_CHART, &forest) : NULL;
}

Result *
evaluation_result(cJSON *json)
{
	Result *result = result_new("evaluate", "Oracles on labelled pairs", json);

	result_add_table(result, &SCORES);
	result_add_chart(result, "f1", &F1_CHART, plot_f1(json_get(json, "oracles")));
	result_add_table(result, &KINDS);
	result_add_table(result, &WEIGHTS);
	return result;
}

Result *
learning_result(cJSON *json)
{
	Result *result = result_new("learn", "A learned comparator", json);

	result_add_table(result, &WEIGHTS);
	return result;
}
