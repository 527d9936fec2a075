#include "analysis/report/analysis.h"

#include "analysis/input/survey_table.h"
#include "analysis/report/report.h"
#include "analysis/summary/summary.h"

Analysis *
analysis_run(const AnalysisRequest *request, GError **error)
{
	g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
	g_autoptr(Survey) survey = NULL;
	RatingsLayout layout = request->layout;

	analysis->request = request;
	layout.exclude_unfinished = request->settings->exclude_unfinished;
	analysis->ratings = ratings_read(request->ratings_path != NULL ? request->ratings_path : "ratings.csv",
	                                 request->ratings, &layout, &analysis->unused_columns, error);
	if (analysis->ratings == NULL)
		return NULL;
	analysis->ratings->simulated |= request->simulated;
	if (request->survey != NULL) {
		survey = survey_read(request->survey_path != NULL ? request->survey_path : "survey.csv",
		                     request->survey, error);
		if (survey == NULL)
			return NULL;
	}
	analysis->summary = summary_new(analysis->ratings, survey, request->settings, error);
	return analysis->summary != NULL ? g_steal_pointer(&analysis) : NULL;
}

void
analysis_free(Analysis *analysis)
{
	g_clear_pointer(&analysis->ratings, ratings_free);
	g_strfreev(analysis->unused_columns);
	cJSON_Delete(analysis->summary);
	g_free(analysis);
}

static GBytes *
json_file(const cJSON *tree)
{
	char *text = cJSON_Print(tree);
	size_t length = strlen(text);

	text[length] = '\n'; /* in place of the NUL */
	return g_bytes_new_with_free_func(text, length + 1, cJSON_free, text);
}

GBytes *
analysis_json(const Analysis *analysis)
{
	return summary_print(analysis->summary);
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
