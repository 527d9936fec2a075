#include "analysis/summary.h"

cJSON *
summary_new(const Ratings *ratings, G_GNUC_UNUSED const Survey *survey, const AnalysisSettings *settings,
            G_GNUC_UNUSED GError **error)
{
	cJSON *summary = cJSON_CreateObject();
	cJSON *counts = cJSON_AddObjectToObject(summary, "counts");

	cJSON_AddNumberToObject(counts, "ratings", ratings->count);
	cJSON_AddNumberToObject(counts, "items", ratings->item_count);
	cJSON_AddNumberToObject(counts, "raters", ratings->rater_count);
	cJSON_AddItemToObject(summary, "settings", analysis_settings_to_json(settings));
	return summary;
}
