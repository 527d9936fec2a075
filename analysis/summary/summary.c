#include "analysis/summary/summary.h"

#include "analysis/summary/parts.h"

static Dataset *
checked_dataset_new(const Ratings *ratings, const AnalysisSettings *settings, GError **error)
{
	g_autoptr(Dataset) data = dataset_new(ratings, settings, error);

	return data != NULL && summary_check_size(data, error) ? g_steal_pointer(&data) : NULL;
}

static void
put_settings(cJSON *summary, const Dataset *data)
{
	AnalysisSettings used = *data->settings;

	used.mean_margin = data->mean_margin;
	cJSON_AddItemToObject(summary, "settings", analysis_settings_to_json(&used));
}

static void
put_scale(cJSON *summary, const Dataset *data)
{
	cJSON *scale = put_object(summary, "scale");

	put_number(scale, "minimum", data->least, "There are no ratings.");
	put_number(scale, "maximum", data->most, "There are no ratings.");
	put_number(scale, "levels", data->level_count > 0 ? data->level_count : NAN, NO_LEVELS);
}

/* Without controls the faulty items are all items, and this is NULL. */
static Sample *
faulty_sample_new(const Dataset *data)
{
	return data->controls != NULL ? group_sample(data, &data->faulty, SCORE_RATING) : NULL;
}

static void
put_questions(cJSON *summary, const Dataset *data, const Survey *survey)
{
	g_autoptr(Model) model = model_new(data->sample, FIT_REML);
	g_autoptr(Sample) subset = faulty_sample_new(data);
	g_autoptr(Model) subset_model = subset != NULL ? model_new(subset, FIT_REML) : NULL;
	const Sample *faulty = subset != NULL ? subset : data->sample;
	const Model *faulty_model = subset != NULL ? subset_model : model;
	g_autofree RaterFit *raters = rater_fits_new(data);
	FlagsJob *flags_job = summary_begin_flags(data, raters, faulty_model);

	summary_put_agreement(summary, data->sample, model);
	summary_put_agreement(put_object(summary, "faulty"), faulty, faulty_model);
	summary_put_items_needed(summary_put_size(summary, data, faulty, faulty_model), data);
	summary_put_comparisons(summary, summary_put_groups(summary, data, faulty, faulty_model), data);
	summary_put_origin_tests(summary, data);
	summary_put_survey(summary, data, survey);
	summary_put_attributes(summary, data);
	summary_put_items(summary, data, model);
	summary_put_raters(summary, data, raters);
	summary_put_flags(summary, flags_job);
}

cJSON *
summary_new(const Ratings *ratings, const Survey *survey, const AnalysisSettings *settings, GError **error)
{
	g_autoptr(Dataset) data = checked_dataset_new(ratings, settings, error);

	if (data == NULL)
		return NULL;
	cJSON *summary = cJSON_CreateObject();

	cJSON_AddBoolToObject(summary, "simulated", ratings->simulated || (survey != NULL && survey->simulated));
	put_settings(summary, data);
	put_scale(summary, data);
	put_count(summary, "unfinished_raters", ratings->unfinished_count);
	summary_put_left_out(summary, data, survey);
	summary_put_warnings(summary, data);
	put_questions(summary, data, survey);
	return summary;
}

cJSON *
summary_progress_new(const Ratings *ratings, const AnalysisSettings *settings, GError **error)
{
	g_autoptr(Dataset) data = checked_dataset_new(ratings, settings, error);

	if (data == NULL)
		return NULL;
	g_autoptr(Sample) subset = faulty_sample_new(data);
	const Sample *faulty = subset != NULL ? subset : data->sample;
	g_autoptr(Model) model = model_new(faulty, FIT_REML);
	cJSON *summary = cJSON_CreateObject();

	summary_put_agreement(put_object(summary, "faulty"), faulty, model);
	summary_put_size(summary, data, faulty, model);
	return summary;
}
