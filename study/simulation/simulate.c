#include "study/simulation/simulate.h"

#include "analysis/results/results.h"
#include "analysis/simulation.h"
#include "base/json_path.h"
#include "base/render/template.h"
#include "base/text.h"
#include "study/assignment/blocks.h"
#include "study/copy.h"
#include "study/results/study_ratings.h"
#include "study/simulation/simulated_raters.h"

#include <math.h>

#define MOST_RATERS 10000
#define MOST_TRIALS 500000 /* of all raters together */
#define POWER_RUNS 400

typedef struct {
	const char *key;
	const char *label;
	const char *fallback;
	double least, most;
	bool is_whole;
} Parameter;

static bool
read_parameter(cJSON *plan, const Parameter *parameter, const char *typed, GError **error)
{
	g_autofree char *text =
	    g_strstrip(g_strdup(typed != NULL && *typed != '\0' ? typed : parameter->fallback));
	double value = text_to_number(parameter->is_whole ? text : g_strdelimit(text, ",", '.'));

	/* Digits alone for a whole number: "1.000" is a thousand to some and one to others. */
	if (!(value >= parameter->least && value <= parameter->most) ||
	    (parameter->is_whole && text[strspn(text, "0123456789")] != '\0'))
		return error_set(error, ERROR_INVALID, "The %s must be a %s from %.15g to %.15g, not \"%s\".",
		                 parameter->label, parameter->is_whole ? "whole number" : "number", parameter->least,
		                 parameter->most, typed != NULL ? typed : "");
	cJSON_AddNumberToObject(plan, parameter->key, value);
	return true;
}

/* The typed parameters as numbers: the first part of Study.simulation. */
static cJSON *
plan_new(const Study *original, const SimulationOrder *order, GError **error)
{
	guint trials = MAX(original->trials, 1);
	double most_shift = simulation_max_shift(original->settings->scale);
	const Parameter parameters[] = {
		{ "raters", "number of raters", "", 2, MIN(MOST_RATERS, MOST_TRIALS / trials), true },
		{ "agreement", "agreement", DEFAULT_AGREEMENT, 0, SIMULATION_MAX_AGREEMENT },
		{ "shift", "shift", DEFAULT_SHIFT, -most_shift, most_shift },
		{ "drop_out", "drop-out", DEFAULT_DROP_OUT, 0, 0.9 },
		{ "seed", "seed", DEFAULT_SEED, 0, G_MAXUINT32, true },
	};
	const char *typed[] = { order->raters, order->agreement, order->shift, order->drop_out, order->seed };
	g_autoptr(cJSON) plan = cJSON_CreateObject();

	cJSON_AddStringToObject(plan, "original", original->name);
	for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
		if (!read_parameter(plan, &parameters[i], typed[i], error))
			return NULL;
	}
	return g_steal_pointer(&plan);
}

static void
add_width(cJSON *precision, const char *key, Interval interval)
{
	double half = (interval.upper - interval.lower) / 2;

	json_set(precision, key, isfinite(half) ? cJSON_CreateNumber(half) : NULL);
}

/* The report's main comparison, if it is the one that the shift bears on. */
static const Comparison *
against_real(const Results *results)
{
	return results->main != NULL && dataset_is_of_seeded(results->data) ? &results->main->test : NULL;
}

/* Half the width of the 95% intervals. */
static void
add_precision(cJSON *plan, const Results *results)
{
	cJSON *precision = cJSON_AddObjectToObject(plan, "precision");
	const Comparison *main = against_real(results);

	add_width(precision, "icc_single", results->faulty.single);
	add_width(precision, "icc_average", results->faulty.average);
	add_width(precision, "mean", estimate_interval(main != NULL ? main->mean : estimate_undefined(NULL)));
	add_width(precision, "severe", estimate_interval(main != NULL ? main->severe : estimate_undefined(NULL)));
}

/* With the plan's shift, and with none. */
static bool
add_power(cJSON *plan, const Simulation *shifted, const Ratings *design, const AnalysisSettings *settings,
          GRand *random, GError **error)
{
	Simulation unshifted;
	Power with_shift, without;

	if (!simulation_calibrate(&unshifted, settings->scale, design, json_number_at(plan, "agreement"), 0,
	                          error) ||
	    !simulation_power(&unshifted, design, settings, POWER_RUNS, random, &without, error))
		return false;
	with_shift = without;
	if (json_number_at(plan, "shift") != 0 &&
	    !simulation_power(shifted, design, settings, POWER_RUNS, random, &with_shift, error))
		return false;

	cJSON *power = cJSON_AddObjectToObject(plan, "power");

	cJSON_AddNumberToObject(power, "runs", POWER_RUNS);
	cJSON_AddNumberToObject(power, "difference", with_shift.different);
	cJSON_AddNumberToObject(power, "equivalence", without.equivalent);
	cJSON_AddNumberToObject(power, "false_alarm", without.different);
	return true;
}

/* Adds the precision and the power to the plan. */
static bool
generate_ratings(Db *db, const Study *copy, cJSON *plan, GRand *random, GError **error)
{
	const AnalysisSettings *settings = copy->settings->analysis;
	g_autoptr(GArray) raters =
	    simulated_raters_new(copy, json_number_at(plan, "raters"), json_number_at(plan, "drop_out"), random);
	g_autoptr(StudyItems) items = study_items_read(db, copy, error);
	g_autoptr(Ratings) ratings = items != NULL ? simulated_raters_design(copy, items, raters, error) : NULL;
	Simulation model;

	if (ratings == NULL ||
	    !simulation_calibrate(&model, settings->scale, ratings, json_number_at(plan, "agreement"),
	                          json_number_at(plan, "shift"), error))
		return false;
	simulation_generate(&model, ratings, random);
	if (!simulated_raters_store(db, copy, items, raters, ratings, error))
		return false;

	g_autoptr(Ratings) analysed = study_ratings(db, copy, error);
	g_autoptr(Results) results = analysed != NULL ? results_new(analysed, NULL, settings, error) : NULL;
	if (results == NULL)
		return false;
	add_precision(plan, results);
	if (against_real(results) != NULL)
		return add_power(plan, &model, analysed, settings, random, error);
	cJSON_AddNullToObject(plan, "power");
	return true;
}

/* Saving gives the copy a new revision, so this returns it anew. */
static Study *
save_plan(Db *db, int study_id, const cJSON *plan, GError **error)
{
	g_autofree char *json = cJSON_PrintUnformatted(plan);

	return db_run(db, error, "UPDATE study SET simulation = $2 WHERE id = $1", db_int(study_id),
	              db_text(json))
	           ? study_lock(db, study_id, error)
	           : NULL;
}

Study *
study_simulate(Db *db, const Study *original, const SimulationOrder *order, GError **error)
{
	g_autoptr(cJSON) plan = plan_new(original, order, error);
	if (plan == NULL)
		return NULL;

	g_autofree char *name = order->name != NULL && *order->name != '\0'
	                            ? g_strdup(order->name)
	                            : study_spare_name(db, original, "simulated", error);
	g_autoptr(Study) copy =
	    name != NULL ? study_copy(db, original, &(Copy){ name, order->owner, plan }, error) : NULL;
	if (copy == NULL)
		return NULL;
	if (copy->pool->count == 0) {
		error_set(error, ERROR_CONFLICT, "The study \"%s\" has no items to rate. Add a fault set first.",
		          original->name);
		return NULL;
	}

	g_autoptr(GRand) random = g_rand_new_with_seed(json_number_at(plan, "seed"));
	g_autoptr(Study) with_blocks =
	    blocks_form_with(db, copy->id, random, error) ? study_lock(db, copy->id, error) : NULL;

	return with_blocks != NULL && generate_ratings(db, with_blocks, plan, random, error)
	           ? save_plan(db, copy->id, plan, error)
	           : NULL;
}

GStrv
simulation_findings(const Study *copy)
{
	g_autoptr(GString) lines = template_render("results/simulation.txt", copy->simulation);

	return g_strsplit(g_strchomp(lines->str), "\n", -1);
}
