#include "lab/severity/model/simulated_ratings.h"

#include "analysis/simulation.h"
#include "base/origin.h"
#include "base/table/csv.h"
#include "base/text.h"
#include "lab/severity/model/ordinal.h"
#include "lab/severity/model/terms.h"

#include <math.h>

#define TRIALS 50 /* of each rater */
#define MOST_WEIGHT 100

/* On the scale of log odds. */
#define ITEM_SD 0.5 /* what the columns do not explain */
#define RATER_SD 0.5
#define CONTROL_SCORE (-5)
#define THRESHOLD_RANGE 8.3 /* of the scores, which the levels share evenly */

static bool
is_control(const cJSON *item)
{
	const char *origin = json_text(item, "origin");

	return origin != NULL && g_ascii_strcasecmp(origin, origin_name(ORIGIN_NONE)) == 0;
}

/* Measures the column as training will: over the faulty items. */
static bool
add_truth(double *scores, const GPtrArray *items, const char *truth, cJSON *list, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(truth, "=", 2);
	g_autoptr(GPtrArray) faulty = g_ptr_array_new();
	g_autoptr(cJSON) left_out = cJSON_CreateArray();
	double weight = g_strv_length(parts) == 2 ? text_to_number(parts[1]) : NAN;

	if (!(fabs(weight) <= MOST_WEIGHT))
		return error_set(error, ERROR_USAGE,
		                 "\"%s\" is no column with a weight up to %d, such as page_error_words=1.5.", truth,
		                 MOST_WEIGHT);
	for (guint i = 0; i < items->len; i++) {
		if (!is_control(items->pdata[i]))
			g_ptr_array_add(faulty, items->pdata[i]);
	}

	g_autoptr(GArray) terms = terms_choose(faulty, (char *[]){ parts[0], NULL }, left_out, error);
	if (terms == NULL)
		return false;

	const Term *term = &g_array_index(terms, Term, 0);
	if (terms->len > 1 || term->word != NULL)
		return error_set(error, ERROR_INVALID, "\"%s\" is not one column of numbers.", parts[0]);
	for (guint i = 0; i < items->len; i++)
		scores[i] += weight * term_value(term, items->pdata[i]);

	cJSON *entry = json_append_object(list);
	cJSON_AddStringToObject(entry, "column", term->column);
	cJSON_AddNumberToObject(entry, "weight", weight);
	return true;
}

static int
sample_rating(Scale scale, double score, GRand *random)
{
	double thresholds[MOST_LEVELS], chances[MOST_LEVELS], uniform = g_rand_double(random);
	int levels = scale_levels(scale), level = 0;

	for (int k = 1; k < levels; k++)
		thresholds[k - 1] = round(10 * THRESHOLD_RANGE * ((double)k / levels - 0.5)) / 10;
	ordinal_chances(thresholds, levels, score, chances);
	while (level < levels - 1 && uniform >= chances[level])
		uniform -= chances[level++];
	return scale.lowest + level;
}

/* `shuffled` holds every item once. This rater's items are moved to its front. */
static void
add_rater(GString *csv, Scale scale, guint number, const GPtrArray *items, const double *scores,
          guint *shuffled, GRand *random)
{
	g_autofree char *rater = g_strdup_printf("simulated-%04u", number);
	double bias = RATER_SD * simulation_normal(random);

	for (guint trial = 0; trial < MIN(items->len, TRIALS); trial++) {
		guint place = g_rand_int_range(random, trial, items->len), item = shuffled[place];

		shuffled[place] = shuffled[trial];
		shuffled[trial] = item;
		csv_add_text(csv, rater);
		csv_add_text(csv, json_text(items->pdata[item], "item"));
		csv_add_number(csv, sample_rating(scale, scores[item] + bias, random));
		csv_add_text(csv, json_text(items->pdata[item], "origin"));
		csv_add_number(csv, 1);
		csv_end_row(csv);
	}
}

Result *
simulate_ratings(const ItemValues *values, const RatingSimulation *simulation, GBytes **csv, GError **error)
{
	const GPtrArray *items = values->items;
	double ratings = (double)simulation->raters * MIN(items->len, TRIALS);
	g_autofree double *scores = g_new0(double, items->len + 1);
	g_autofree guint *shuffled = g_new0(guint, items->len + 1);
	g_autoptr(GRand) random = g_rand_new_with_seed(simulation->seed);
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *list = cJSON_AddArrayToObject(json, "truth");

	if (ratings > MOST_SIMULATED_RATINGS) {
		error_set(error, ERROR_TOO_LARGE, "That makes %.0f ratings, more than the limit of %d.", ratings,
		          MOST_SIMULATED_RATINGS);
		return NULL;
	}
	for (char *const *truth = simulation->truth; *truth != NULL; truth++) {
		if (!add_truth(scores, items, *truth, list, error))
			return NULL;
	}
	for (guint i = 0; i < items->len; i++) {
		shuffled[i] = i;
		scores[i] =
		    (is_control(items->pdata[i]) ? CONTROL_SCORE : scores[i]) + ITEM_SD * simulation_normal(random);
	}

	GString *table = g_string_new(NULL);
	csv_add_texts(table, (const char *[]){ "rater", "item", "rating", "origin", "simulated", NULL });
	csv_end_row(table);
	for (guint rater = 1; rater <= simulation->raters; rater++)
		add_rater(table, simulation->scale, rater, items, scores, shuffled, random);
	*csv = csv_finish(table);
	cJSON_AddTrueToObject(json, "simulated");
	cJSON_AddNumberToObject(json, "raters", simulation->raters);
	cJSON_AddNumberToObject(json, "items", items->len);
	cJSON_AddNumberToObject(json, "ratings", ratings);
	return result_new("rate", "Simulated ratings", g_steal_pointer(&json));
}
