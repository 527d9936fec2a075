#include "lab/severity/model/training.h"

#include "analysis/input/ratings_table.h"
#include "analysis/math/numbers.h"
#include "base/families.h"
#include "base/file.h"
#include "base/origin.h"
#include "base/text.h"

bool
training_apply_settings(AnalysisSettings *settings, const char *table, GError **error)
{
	g_autofree char *path = file_beside(table, ANALYSIS_SETTINGS_FILE);

	return path == NULL || analysis_settings_load(settings, path, error);
}

static Ratings *
load_ratings(const char *path, Scale *scale, GError **error)
{
	g_autoptr(AnalysisSettings) settings = analysis_settings_new();
	g_autoptr(GBytes) content = text_load(path, TABLE_MOST_BYTES, error);

	if (content == NULL || !training_apply_settings(settings, path, error))
		return NULL;
	*scale = settings->scale;

	g_autoptr(Ratings) ratings = ratings_read(
	    path, content, &(RatingsLayout){ .exclude_unfinished = settings->exclude_unfinished }, NULL, error);
	for (guint i = 0; ratings != NULL && i < ratings->count; i++) {
		Rating *row = &ratings->rows[i];

		if (!scale_has(*scale, row->value)) {
			error_set(
			    error, ERROR_INVALID,
			    "%s: \"%s\" gives \"%s\" a %g. The model needs the levels %d to %d. For others, set \"scale\" in an analysis.json beside the table.",
			    path, ratings->raters[row->rater], ratings->items[row->item].name, row->value, scale->lowest,
			    scale->highest);
			return NULL;
		}
		if (settings->merge_top_levels)
			row->value = MIN(row->value, scale->severe_from);
		row->value -= scale->lowest;
	}
	return g_steal_pointer(&ratings);
}

static bool
load_values(ItemValues *values, const Ratings *ratings, const TrainingFiles *files, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	if (files->items != NULL && !item_values_load(values, files->items, NULL, error))
		return false;
	for (guint item = 0; files->items != NULL && item < ratings->item_count; item++) {
		if (!g_hash_table_contains(values->by_name, ratings->items[item].name))
			return error_set(error, ERROR_INVALID, "%s has no row for the rated item \"%s\".", files->items,
			                 ratings->items[item].name);
	}

	/* The table of items takes precedence over the ratings' columns. */
	const cJSON *given = values->items->len > 0 ? values->items->pdata[0] : NULL;
	for (guint i = 0; i < ratings->attribute_count + 2; i++) {
		const char *name =
		    i < 2 ? (const char *[]){ "origin", "application" }[i] : ratings->attribute_names[i - 2];

		if (json_get(given, name) == NULL)
			g_strv_builder_add(builder, name);
	}

	g_auto(GStrv) columns = g_strv_builder_end(builder);
	return item_values_load(values, files->ratings, (const char *const *)columns, error);
}

/* Returns the faulty items' values. */
static GPtrArray *
classify_items(Training *training, ItemValues *values)
{
	const Ratings *ratings = training->ratings;
	GPtrArray *faulty = g_ptr_array_new();

	training->is_faulty = g_new0(bool, ratings->item_count + 1);
	for (guint item = 0; item < ratings->item_count; item++) {
		cJSON *columns = item_values_get(values, ratings->items[item].name);

		if (ratings->items[item].origin == NULL && json_text(columns, "origin") != NULL) {
			g_autofree char *origin = item_value_word(json_get(columns, "origin"));

			ratings->items[item].origin = g_string_chunk_insert_const(ratings->text, origin);
		}
		training->is_faulty[item] = g_strcmp0(ratings->items[item].origin, origin_name(ORIGIN_NONE)) != 0;
		if (training->is_faulty[item])
			g_ptr_array_add(faulty, columns);
	}
	training->faulty_count = faulty->len;
	return faulty;
}

/* Items without an application make one more. */
static void
number_applications(Training *training, ItemValues *values)
{
	const Ratings *ratings = training->ratings;
	g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	training->application_of = g_new0(guint, ratings->item_count);
	for (guint item = 0; item < ratings->item_count; item++) {
		if (!training->is_faulty[item])
			continue;

		const char *given = json_text(item_values_get(values, ratings->items[item].name), "application");
		g_autofree char *name = text_fold(given != NULL ? given : "");

		if (!g_hash_table_contains(numbers, name))
			g_hash_table_insert(numbers, g_strdup(name), GUINT_TO_POINTER(training->application_count++));
		training->application_of[item] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
	}
}

/* The table of items may name relatives that the ratings do not. */
static void
join_families(Ratings *ratings, ItemValues *values)
{
	g_autoptr(Families) families = families_new();

	for (guint item = 0; item < ratings->item_count; item++) {
		const cJSON *columns = item_values_get(values, ratings->items[item].name);

		families_relate_to(families, item, ratings->items[ratings->items[item].family].name);
		families_relate_to(families, item, json_text(columns, "relatives"));
		families_relate(families, item, "family", json_text(columns, "family"));
		families_relate(families, item, "scenario", json_text(columns, "scenario"));
	}
	for (guint item = 0; item < ratings->item_count; item++)
		ratings->items[item].family = families_first(families, item);
}

static void
fill_readings(Training *training, ItemValues *values)
{
	guint terms = training->terms->len;

	training->readings = g_new(double, (size_t)training->ratings->item_count *terms);
	training->missing = g_new0(guint, terms);
	for (size_t item = 0; item < training->ratings->item_count; item++) {
		const cJSON *columns = item_values_get(values, training->ratings->items[item].name);

		for (guint i = 0; i < terms; i++) {
			const Term *term = &g_array_index(training->terms, Term, i);

			training->readings[item * terms + i] = term_reading(term, columns);
			training->missing[i] +=
			    training->is_faulty[item] && cJSON_IsNull(json_get(columns, term->column));
		}
	}
}

Training *
training_new(Ratings *ratings, Scale scale, ItemValues *values, const TrainingFiles *files, GError **error)
{
	g_autoptr(Training) training = g_new(Training, 1);

	*training = (Training){ scale, ratings };

	g_autoptr(GPtrArray) faulty = classify_items(training, values);
	if (faulty->len < FEWEST_TRAINING_ITEMS) {
		error_set(error, ERROR_INVALID, "%s has ratings of %u faulty items. A model needs at least %d.",
		          files->ratings, faulty->len, FEWEST_TRAINING_ITEMS);
		return NULL;
	}
	training->left_out = cJSON_CreateArray();
	training->terms = terms_choose(faulty, files->columns, training->left_out, error);
	if (training->terms == NULL)
		return NULL;
	number_applications(training, values);
	join_families(ratings, values);
	fill_readings(training, values);
	return g_steal_pointer(&training);
}

Training *
training_load(const TrainingFiles *files, GError **error)
{
	Scale scale;
	g_autoptr(Ratings) ratings = load_ratings(files->ratings, &scale, error);
	g_autoptr(ItemValues) values = item_values_new();

	if (ratings == NULL || !load_values(values, ratings, files, error))
		return NULL;
	return training_new(g_steal_pointer(&ratings), scale, values, files, error);
}

void
training_free(Training *training)
{
	g_clear_pointer(&training->ratings, ratings_free);
	g_clear_pointer(&training->terms, g_array_unref);
	cJSON_Delete(training->left_out);
	g_free(training->readings);
	g_free(training->missing);
	g_free(training->is_faulty);
	g_free(training->application_of);
	g_free(training);
}

bool
counts_are_severe(Scale scale, const double counts[MOST_LEVELS])
{
	double severe = 0, mild = 0;

	for (int level = 0; level < scale_levels(scale); level++)
		*(level >= scale_severe_level(scale) ? &severe : &mild) += counts[level];
	return severe > 0 && severe >= mild;
}

/* Rescales the terms on the training items alone, so that nothing of held-out items leaks into the model. */
static GArray *
terms_of_rated(const Training *training, const LevelCounts *counts)
{
	g_autofree double *readings = g_new0(double, training->ratings->item_count);
	GArray *terms = terms_new();

	for (guint i = 0; i < training->terms->len; i++) {
		guint count = 0;

		for (size_t item = 0; item < training->ratings->item_count; item++) {
			double reading = training->readings[item * training->terms->len + i];

			if (!isnan(reading) && mean_of(counts[item], MOST_LEVELS) > 0)
				readings[count++] = reading;
		}

		Term term = term_rescaled(&g_array_index(training->terms, Term, i), readings, count);
		g_array_append_val(terms, term);
	}
	return terms;
}

void
training_scale_item(const Training *training, const GArray *terms, size_t item, double *values)
{
	for (guint i = 0; i < terms->len; i++)
		values[i] = term_scale(&g_array_index(terms, Term, i), training->readings[item * terms->len + i]);
}

/* The score from which to flag. With no severe fault, it is where a severe rating gets likelier than not. */
static double
find_severe_from(const OrdinalData *data, const SeverityModel *model, double recall)
{
	g_autofree double *scores = g_new(double, data->items);
	guint count = 0;

	for (size_t item = 0; item < data->items; item++) {
		if (counts_are_severe(model->scale, data->counts[item]))
			scores[count++] =
			    ordinal_score(severity_model_weights(model), data->values + item * data->terms, data->terms);
	}
	if (count == 0)
		return model->parameters[scale_severe_level(model->scale) - 1];
	qsort(scores, count, sizeof *scores, compare_doubles);
	return scores[count - (guint)round_up(recall * count)] - 1e-9; /* the file rounds the weights */
}

LevelCounts *
training_counts(const Training *training, const bool *is_used)
{
	LevelCounts *counts = g_new0(LevelCounts, training->ratings->item_count);

	for (guint i = 0; i < training->ratings->count; i++) {
		const Rating *row = &training->ratings->rows[i];

		counts[row->item][(int)row->value] +=
		    training->is_faulty[row->item] && (is_used == NULL || is_used[i]);
	}
	return counts;
}

SeverityModel *
training_fit(const Training *training, const bool *is_used, double recall)
{
	const Ratings *ratings = training->ratings;
	g_autofree LevelCounts *counts = training_counts(training, is_used);
	g_autofree double *values = g_new(double, (size_t)ratings->item_count * training->terms->len);
	OrdinalData data = { ratings->item_count, training->terms->len, scale_levels(training->scale), values,
		                 counts };
	SeverityModel *model = g_new(SeverityModel, 1);
	GArray *terms = terms_of_rated(training, data.counts);
	for (size_t item = 0; item < data.items; item++)
		training_scale_item(training, terms, item, values + item * terms->len);
	*model = (SeverityModel){ training->scale, terms, ordinal_fit(&data), 0, ratings->simulated };
	model->severe_from = find_severe_from(&data, model, recall);
	return model;
}

Prediction
training_predict(const Training *training, const SeverityModel *model, guint item)
{
	double values[MOST_TERMS];

	training_scale_item(training, model->terms, item, values);
	return prediction_from(model, values);
}
