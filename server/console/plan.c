/* The Plan page: by itself, or starting from a study's items. Its address holds all that was typed. */
#include "analysis/planning/plan_report.h"
#include "base/json_path.h"
#include "server/console/frame.h"
#include "study/simulation/study_plan.h"

static bool
find_start(const Request *request, Assumptions *assumptions, GError **error)
{
	const Study *study = request->study;

	*assumptions = assumptions_new();
	if (study != NULL && !study_assumptions(request->db, study, assumptions, error))
		return false;
	if (study != NULL && study->simulation != NULL)
		assumptions_take_simulation(assumptions, study->simulation);
	return true;
}

/* Adds the field as it was typed, or as it starts. Returns false if it has a problem. */
static bool
read_field(const Request *request, const AssumptionField *field, Assumptions *assumptions, cJSON *context)
{
	const char *typed = request_field(request, field->key);
	g_autofree char *start = assumptions_text(assumptions, field->key);
	cJSON *view = json_append_object(json_get(context, "fields"));
	g_autoptr(GError) problem = NULL;

	if (typed != NULL && !assumptions_read(assumptions, field->key, typed, &problem))
		g_prefix_error(&problem, "This ");
	json_set_text(view, "key", field->key);
	json_set_text(view, "label", field->label);
	json_set_text(view, "hint", field->hint);
	json_set_text(view, "value", typed != NULL ? typed : start);
	json_set_text(view, "problem", problem != NULL ? problem->message : NULL);
	cJSON_AddBoolToObject(view, "is_detail", field->is_detail);
	if (field->is_detail && typed != NULL && !g_str_equal(typed, start))
		json_set(context, "shows_details", cJSON_CreateTrue());
	return problem == NULL;
}

static bool
read_form(const Request *request, Assumptions *assumptions, cJSON *context, GError **error)
{
	bool is_valid = true;

	cJSON_AddArrayToObject(context, "fields");
	cJSON_AddFalseToObject(context, "shows_details");
	for (guint i = 0; assumption_field(i) != NULL; i++)
		is_valid &= read_field(request, assumption_field(i), assumptions, context);
	const char *aim = request_field(request, "aim");
	bool has_aim = aim == NULL || assumptions_read(assumptions, "aim", aim, error);

	json_set_text(context, "aim", AIM_NAMES[assumptions->aim]);
	g_prefix_error(error, "The aim ");
	return has_aim && (is_valid || error_set(error, ERROR_INVALID,
	                                         "There is no plan yet. Please mend what is marked below."));
}

/* A simulated copy cannot be changed, so its page leads to the original's. */
static cJSON *
describe_original(const Study *copy, const cJSON *context)
{
	const char *name = json_text(copy->simulation, "original");
	g_autoptr(GString) address = g_string_new(NULL);
	cJSON *original = cJSON_CreateObject();

	g_string_printf(address, "/admin/studies/%s/plan?aim=%s", name, json_text(context, "aim"));
	for (const cJSON *field = json_get(context, "fields")->child; field != NULL; field = field->next) {
		g_string_append_printf(address, "&%s=", json_text(field, "key"));
		g_string_append_uri_escaped(address, json_text(field, "value"), NULL, false);
	}
	json_set_text(original, "name", name);
	json_set_text(original, "address", address->str);
	return original;
}

/* Leaves a context that shows the form, also when there is no plan. */
static bool
make_plan(const Request *request, Assumptions assumptions, cJSON *context, Plan *plan, GError **error)
{
	const Study *study = request->study;
	bool is_made = read_form(request, &assumptions, context, error) && plan_make(plan, &assumptions, error);

	json_set(context, "plan", is_made ? plan_view(plan) : NULL);
	json_set(context, "original",
	         study != NULL && study->simulation != NULL ? describe_original(study, context) : NULL);
	cJSON_AddBoolToObject(context, "can_apply",
	                      cJSON_IsTrue(json_at(context, "study.may_change")) && study_is_draft(study));
	return is_made;
}

/* GET /admin/plan and /admin/studies/:study/plan */
Response *
plan_get(Request *request, GError **error)
{
	g_autoptr(cJSON) context =
	    console_context(request, request->study != NULL ? "Plan" : "Plan a study", "plan");
	Assumptions start;
	Plan plan;

	if (!find_start(request, &start, error))
		return NULL;
	return make_plan(request, start, context, &plan, error)
	           ? console_page(request, "plan.html", context)
	           : console_refusal(request, "plan.html", context, error);
}

static bool
commit_plan(const Request *request, const Plan *plan, GError **error)
{
	g_autoptr(Transaction) transaction = db_begin(request->db, error);

	return transaction != NULL && study_apply_plan(request->db, request->study->id, plan, error) &&
	       db_commit(transaction, error);
}

/* POST /admin/studies/:study/plan */
Response *
plan_post(Request *request, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, "Plan", "plan");
	Assumptions start;
	Plan plan;

	if (!find_start(request, &start, error))
		return NULL;
	if (!make_plan(request, start, context, &plan, error) || !commit_plan(request, &plan, error))
		return console_refusal(request, "plan.html", context, error);

	g_autofree char *notice = g_strdup_printf(
	    "The plan is applied. The study closes when each item has %.0f ratings: recruit %.0f people.",
	    plan.chosen.ratings_per_item, plan.chosen.people);
	return console_redirect(request, "/settings", notice);
}
