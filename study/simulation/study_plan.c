#include "study/simulation/study_plan.h"

#include "study/configure.h"
#include "study/results/study_items.h"

/* Names are numbered in the order in which they first appear. */
static guint
number_of(GHashTable *numbers, const char *name)
{
	if (!g_hash_table_contains(numbers, name))
		g_hash_table_insert(numbers, (char *)name, GUINT_TO_POINTER(g_hash_table_size(numbers)));
	return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
}

static void
take_items(Assumptions *assumptions, const Study *study, const StudyItems *items)
{
	g_autofree ItemAtHand *at_hand = g_new0(ItemAtHand, study->pool->count);
	g_autoptr(GHashTable) families = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) applications = g_hash_table_new(g_str_hash, g_str_equal);
	guint count = 0;

	for (guint i = 0; i < study->pool->count; i++) {
		const StudyItem *item = study_items_by_id(items, study->items[i].id);

		if (item != NULL) /* unless it was removed a moment ago */
			at_hand[count++] =
			    (ItemAtHand){ study->pool->items[i].origin, number_of(families, item->relatives),
				              number_of(applications, item->application) };
	}
	assumptions_take_items(assumptions, at_hand, count);
	if (assumptions->real == 0 || assumptions->seeded == 0)
		assumptions->aim = AIM_ITEMS;
}

bool
study_assumptions(Db *db, const Study *study, Assumptions *assumptions, GError **error)
{
	const Settings *settings = study->settings;
	const AnalysisSettings *analysis = settings->analysis;
	g_autoptr(StudyItems) items = study_items_read(db, study, error);

	if (items == NULL)
		return false;
	*assumptions = assumptions_new();
	assumptions->scale = settings->scale;
	assumptions->currency = settings->currency;
	assumptions->difference = fmin(analysis->mean_margin, (scale_levels(settings->scale) - 1) / 2.0);
	assumptions->share_margin = analysis->share_margin;
	assumptions->target_icc = analysis->target_icc;
	assumptions->trials =
	    settings->design == DESIGN_BLOCKS && study->trials > 0 ? study->trials : settings->trials;
	assumptions->payment = settings->payment > 0 ? settings->payment / 100.0 : NAN;
	if (study->pool->count > 0)
		take_items(assumptions, study, items);
	return true;
}

void
assumptions_take_simulation(Assumptions *assumptions, const cJSON *simulation)
{
	double shift = fabs(json_number(simulation, "shift"));

	assumptions->agreement = fmax(LEAST_AGREEMENT, json_number(simulation, "agreement"));
	assumptions->drop_out = json_number(simulation, "drop_out");
	if (shift >= LEAST_DIFFERENCE && shift != assumptions->difference) {
		assumptions->mean_margin = assumptions->difference;
		assumptions->difference = shift;
	}
}

/* A target turns newcomers away while others are under way, so that nobody is paid for ratings to spare. */
static cJSON *
changes_for(const Plan *plan, const Settings *settings)
{
	const Assumptions *assumed = &plan->assumptions;
	cJSON *changes = cJSON_CreateObject(), *analysis = cJSON_AddObjectToObject(changes, "analysis");

	if (settings->design != DESIGN_BLOCKS)
		cJSON_AddNumberToObject(changes, "trials",
		                        plan->chosen.trials < plan->chosen.items ? plan->chosen.trials
		                                                                 : assumed->trials);
	cJSON_AddNumberToObject(changes, "target_ratings", plan->chosen.ratings_per_item);
	cJSON_AddNumberToObject(changes, "close_at_ratings", plan->chosen.ratings_per_item);
	cJSON_AddNumberToObject(changes, "close_at_raters", 0);
	cJSON_AddNumberToObject(analysis, "mean_margin", assumed->mean_margin);
	cJSON_AddNumberToObject(analysis, "share_margin", assumed->share_margin);
	cJSON_AddNumberToObject(analysis, "target_icc", assumed->target_icc);
	return changes;
}

bool
study_apply_plan(Db *db, int study_id, const Plan *plan, GError **error)
{
	g_autoptr(Study) study = study_lock(db, study_id, error);

	if (study == NULL || !study_check_real(study, error))
		return false;
	if (!study_is_draft(study))
		return error_set(error, ERROR_CONFLICT,
		                 "Only a draft takes a plan, and \"%s\" has opened. Change its Settings instead.",
		                 study->name);
	if (memcmp(&plan->assumptions.scale, &study->settings->scale, sizeof(Scale)) != 0)
		return error_set(
		    error, ERROR_CONFLICT,
		    "This plan is for another scale than the study's. Change the scale under Settings first.");

	g_autoptr(cJSON) changes = changes_for(plan, study->settings);
	return study_configure(db, study_id, changes, error);
}
