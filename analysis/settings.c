#include "analysis/settings.h"

#include "base/origin.h"
#include "base/text.h"

#include <math.h>

#define MOST_SETTINGS_BYTES (1 << 20)

AnalysisSettings *
analysis_settings_new(void)
{
	AnalysisSettings *settings = g_new(AnalysisSettings, 1);

	*settings = (AnalysisSettings){ .mean_margin = USUAL_MEAN_MARGIN,
		                            .share_margin = 0.05,
		                            .target_icc = 0.9,
		                            .reference = g_strdup(origin_name(ORIGIN_REAL)) };
	return settings;
}

void
analysis_settings_free(AnalysisSettings *settings)
{
	g_free(settings->reference);
	g_free(settings);
}

static bool
refuse(const cJSON *member, const char *wanted, GError **error)
{
	g_autofree char *given = cJSON_PrintUnformatted(member);

	return error_set(error, ERROR_INVALID, "\"%s\" must be %s, not %s.", member->string, wanted, given);
}

static bool
read_positive(const cJSON *member, double below, double *value, const char *wanted, GError **error)
{
	*value = cJSON_GetNumberValue(member);
	return (*value > 0 && *value < below) || refuse(member, wanted, error);
}

static bool
read_flag(const cJSON *member, bool *value, GError **error)
{
	*value = cJSON_IsTrue(member);
	return cJSON_IsBool(member) || refuse(member, "true or false", error);
}

static bool
read_levels(const cJSON *member, AnalysisSettings *settings, GError **error)
{
	bool valid = cJSON_IsArray(member) && cJSON_GetArraySize(member) == LEVELS;

	settings->levels_named = !cJSON_IsNull(member);
	for (int level = 0; valid && level < LEVELS; level++) {
		double lowest = settings->levels[level] = cJSON_GetNumberValue(cJSON_GetArrayItem(member, level));

		valid = isfinite(lowest) && (level == 0 || lowest > settings->levels[level - 1]);
	}
	return valid || !settings->levels_named ||
	       refuse(member, "five rising numbers, the lowest rating of each level, such as [1, 2, 3, 4, 5]",
	              error);
}

/* Leaves `reference` pointing into the member. */
static bool
read_member(const cJSON *member, AnalysisSettings *settings, GError **error)
{
	const char *key = member->string;

	if (g_str_equal(key, "note")) /* for people who read the file */
		return true;
	if (g_str_equal(key, "mean_margin")) {
		settings->mean_margin_chosen = true;
		return read_positive(member, INFINITY, &settings->mean_margin, "a number above 0", error);
	}
	if (g_str_equal(key, "share_margin"))
		return read_positive(member, 1, &settings->share_margin, "between 0 and 1, such as 0.05", error);
	if (g_str_equal(key, "target_icc"))
		return read_positive(member, 1, &settings->target_icc, "between 0 and 1, such as 0.9", error);
	if (g_str_equal(key, "levels"))
		return read_levels(member, settings, error);
	if (g_str_equal(key, "merge_top_levels"))
		return read_flag(member, &settings->merge_top_levels, error);
	if (g_str_equal(key, "exclude_unfinished"))
		return read_flag(member, &settings->exclude_unfinished, error);
	if (g_str_equal(key, "reference")) {
		const char *name = settings->reference = cJSON_GetStringValue(member);

		return (name != NULL && *name != '\0' && g_utf8_validate(name, -1, NULL) &&
		        g_ascii_strcasecmp(name, origin_name(ORIGIN_NONE)) != 0) ||
		       refuse(member, "the name of an origin with faults, such as \"real\"", error);
	}
	return error_set(error, ERROR_INVALID,
	                 "\"%s\" is not a setting. The settings are mean_margin, share_margin, target_icc, "
	                 "merge_top_levels, exclude_unfinished, reference and levels.",
	                 key);
}

bool
analysis_settings_apply(AnalysisSettings *settings, const cJSON *object, GError **error)
{
	AnalysisSettings changed = *settings;
	const cJSON *member;
	Origin known;

	if (!cJSON_IsObject(object))
		return error_set(error, ERROR_INVALID,
		                 "the settings must be a JSON object, such as {\"target_icc\": 0.9}.");
	cJSON_ArrayForEach(member, object) {
		if (!read_member(member, &changed, error))
			return false;
	}
	changed.reference =
	    g_strdup(origin_parse(changed.reference, &known) ? origin_name(known) : changed.reference);
	g_free(settings->reference);
	*settings = changed;
	return true;
}

bool
analysis_settings_parse(AnalysisSettings *settings, const char *text, GError **error)
{
	guint line;
	g_autoptr(cJSON) object = json_parse(text, &line);

	if (object != NULL)
		return analysis_settings_apply(settings, object, error);
	return error_set(error, ERROR_INVALID, "line %u is not valid JSON. Check its commas and quotes.", line);
}

cJSON *
analysis_settings_to_json(const AnalysisSettings *settings)
{
	cJSON *object = cJSON_CreateObject();

	cJSON_AddNumberToObject(object, "mean_margin", settings->mean_margin);
	cJSON_AddNumberToObject(object, "share_margin", settings->share_margin);
	cJSON_AddNumberToObject(object, "target_icc", settings->target_icc);
	cJSON_AddBoolToObject(object, "merge_top_levels", settings->merge_top_levels);
	cJSON_AddBoolToObject(object, "exclude_unfinished", settings->exclude_unfinished);
	cJSON_AddStringToObject(object, "reference", settings->reference);
	cJSON_AddItemToObject(object, "levels",
	                      settings->levels_named ? cJSON_CreateDoubleArray(settings->levels, LEVELS)
	                                             : cJSON_CreateNull());
	return object;
}

bool
analysis_settings_load(AnalysisSettings *settings, const char *path, GError **error)
{
	g_autoptr(GBytes) content = text_load(path, MOST_SETTINGS_BYTES, error);

	if (content == NULL)
		return false;

	g_autoptr(GBytes) checked = text_check(content, "Save it again with the encoding UTF-8.", error);
	g_autofree char *text = checked != NULL ? text_from_bytes(checked) : NULL;
	if (text != NULL && analysis_settings_parse(settings, text, error))
		return true;
	g_prefix_error(error, "%s: ", path);
	return false;
}
