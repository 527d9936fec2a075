#include "analysis/report/analysis.h"

#include "analysis/input/survey_table.h"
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

GBytes *
analysis_json(const Analysis *analysis)
{
	return summary_print(analysis->summary);
}
