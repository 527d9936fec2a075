#include "lab/severity/model/model.h"

#include "base/file.h"
#include "base/json_path.h"
#include "base/text.h"

#include <math.h>

/* Version 1 has no scale. It is still written for the usual one, so that earlier releases can read it. */
#define USUAL_SCALE_VERSION 1
#define ANY_SCALE_VERSION 2

#define MOST_MODEL_BYTES (1 << 20)
#define MOST_SCORE 1e6 /* far past certainty */

void
severity_model_free(SeverityModel *model)
{
	g_clear_pointer(&model->terms, g_array_unref);
	g_free(model->parameters);
	g_free(model);
}

bool
severity_model_needs_tree(const SeverityModel *model)
{
	for (guint i = 0; i < model->terms->len; i++) {
		if (g_str_has_prefix(g_array_index(model->terms, Term, i).column, TREE_PREFIX))
			return true;
	}
	return false;
}

Prediction
prediction_from(const SeverityModel *model, const double *values)
{
	double score = ordinal_score(severity_model_weights(model), values, model->terms->len);
	guint levels = scale_levels(model->scale);
	Prediction prediction = { .severity = model->scale.lowest, .is_severe = score >= model->severe_from };

	ordinal_chances(model->parameters, levels, fmax(fmin(score, MOST_SCORE), -MOST_SCORE),
	                prediction.chances);
	for (guint level = 0; level < levels; level++) {
		prediction.severity += level * prediction.chances[level];
		if (prediction.chances[level] > prediction.chances[prediction.level])
			prediction.level = level;
	}
	return prediction;
}

bool
severity_model_predict(const SeverityModel *model, const cJSON *item, Prediction *prediction, GError **error)
{
	g_autofree double *values = g_new(double, model->terms->len);

	if (!terms_check(model->terms, item, error))
		return false;
	for (guint i = 0; i < model->terms->len; i++)
		values[i] = term_value(&g_array_index(model->terms, Term, i), item);
	*prediction = prediction_from(model, values);
	return true;
}

void
severity_model_add_scale(const SeverityModel *model, cJSON *json)
{
	cJSON *scale = cJSON_AddObjectToObject(json, "scale");

	cJSON_AddNumberToObject(scale, "lowest", model->scale.lowest);
	cJSON_AddNumberToObject(scale, "highest", model->scale.highest);
	cJSON_AddNumberToObject(scale, "severe_from", model->scale.severe_from);
}

bool
severity_model_save(const SeverityModel *model, const char *path, GError **error)
{
	g_autoptr(cJSON) json = cJSON_CreateObject();
	bool is_usual = memcmp(&model->scale, &USUAL_SCALE, sizeof(Scale)) == 0;

	cJSON_AddStringToObject(json, "format", MODEL_FORMAT);
	cJSON_AddNumberToObject(json, "version", is_usual ? USUAL_SCALE_VERSION : ANY_SCALE_VERSION);
	if (!is_usual)
		severity_model_add_scale(model, json);
	cJSON_AddBoolToObject(json, "simulated", model->simulated);
	cJSON_AddItemToObject(json, "thresholds",
	                      cJSON_CreateDoubleArray(model->parameters, scale_levels(model->scale) - 1));
	cJSON_AddNumberToObject(json, "severe_from", model->severe_from);

	cJSON *terms = cJSON_AddArrayToObject(json, "terms");
	for (guint i = 0; i < model->terms->len; i++) {
		const Term *term = &g_array_index(model->terms, Term, i);
		cJSON *entry = json_append_object(terms);

		json_set_text(entry, "column", term->column);
		json_set_text(entry, "word", term->word);
		cJSON_AddNumberToObject(entry, "mean", term->mean);
		cJSON_AddNumberToObject(entry, "unit", term->unit);
		cJSON_AddNumberToObject(entry, "weight", severity_model_weights(model)[i]);
	}

	g_autoptr(GBytes) text = json_to_bytes(json);
	return file_save(path, text, error);
}

static bool
read_scale(Scale *scale, const cJSON *json)
{
	return scale_make(json_number_at(json, "lowest"), json_number_at(json, "highest"),
	                  json_number_at(json, "severe_from"), scale, NULL);
}

/* These two return the member that is wrong, or NULL. */
static const char *
read_terms(SeverityModel *model, const cJSON *terms)
{
	const cJSON *entry;

	if (!cJSON_IsArray(terms) || terms->child == NULL || cJSON_GetArraySize(terms) > MOST_TERMS)
		return "terms";
	cJSON_ArrayForEach(entry, terms) {
		Term term = { g_strdup(json_text(entry, "column")), g_strdup(json_text(entry, "word")),
			          json_number_at(entry, "mean"), json_number_at(entry, "unit") };
		double weight = severity_model_weights(model)[model->terms->len] = json_number_at(entry, "weight");

		g_array_append_val(model->terms, term);
		if (term.column == NULL || !isfinite(term.mean) || !isfinite(weight) || !(term.unit > 0))
			return "terms";
	}
	return NULL;
}

static const char *
read_model(SeverityModel *model, const cJSON *json)
{
	const cJSON *thresholds = json_get(json, "thresholds");

	model->scale = USUAL_SCALE;
	if (json_number_at(json, "version") != USUAL_SCALE_VERSION &&
	    !read_scale(&model->scale, json_get(json, "scale")))
		return "scale";

	int cuts = scale_levels(model->scale) - 1;
	for (int k = 0; k < cuts; k++) {
		model->parameters[k] = cJSON_GetNumberValue(cJSON_GetArrayItem(thresholds, k));
		if (cJSON_GetArraySize(thresholds) != cuts || !isfinite(model->parameters[k]) ||
		    (k > 0 && model->parameters[k] < model->parameters[k - 1]))
			return "thresholds";
	}
	model->simulated = json_is_true(json, "simulated");
	model->severe_from = json_number_at(json, "severe_from");
	return isnan(model->severe_from) ? "severe_from" : read_terms(model, json_get(json, "terms"));
}

SeverityModel *
severity_model_load(const char *path, GError **error)
{
	g_autoptr(GBytes) content = text_load(path, MOST_MODEL_BYTES, error);

	if (content == NULL)
		return NULL;

	g_autofree char *text = text_from_bytes(content);
	g_autoptr(cJSON) json = g_utf8_validate(text, -1, NULL) ? cJSON_Parse(text) : NULL;
	g_autoptr(SeverityModel) model = g_new0(SeverityModel, 1);
	model->terms = terms_new();
	model->parameters = g_new0(double, MOST_LEVELS + MOST_TERMS);

	const char *wrong = read_model(model, json);
	double version = json_number_at(json, "version");
	if (g_strcmp0(json_text(json, "format"), MODEL_FORMAT) != 0)
		error_set(error, ERROR_INVALID,
		          "%s is no severity model. \"flinch lab train --model FILE\" writes one.", path);
	else if (version != USUAL_SCALE_VERSION && version != ANY_SCALE_VERSION)
		error_set(
		    error, ERROR_INVALID,
		    "%s is not in version %d or %d of the format. Use the Flinch that wrote it, or a later one.",
		    path, USUAL_SCALE_VERSION, ANY_SCALE_VERSION);
	else if (wrong != NULL)
		error_set(error, ERROR_INVALID, "%s: \"%s\" is missing or damaged. Train the model again.", path,
		          wrong);
	else
		return g_steal_pointer(&model);
	return NULL;
}
