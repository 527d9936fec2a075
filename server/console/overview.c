/* A study's Overview page, and its buttons: open, pause, close and pilot. */
#include "server/console/frame.h"
#include "study/amendment.h"
#include "study/items/gallery.h"
#include "study/items/warnings.h"
#include "study/lifecycle.h"
#include "study/raters/panel.h"
#include "study/raters/rater.h"

static void
add_readiness(cJSON *context, const Study *study)
{
	bool has_contact = study_has_contact(study->settings);
	bool has_ethics = study_has_ethics(study->settings);
	bool has_labels = study_has_labels(study->settings);
	guint practice = study_screening_count(study, SCREENING_PRACTICE);
	guint checks = study_screening_count(study, SCREENING_CHECK);

	cJSON_AddNumberToObject(context, "in_use", study->pool->count);
	cJSON_AddNumberToObject(context, "practice", practice);
	cJSON_AddNumberToObject(context, "checks", checks);
	cJSON_AddNumberToObject(context, "retired", study->item_count - study->pool->count - practice - checks);
	cJSON_AddBoolToObject(context, "has_contact", has_contact);
	cJSON_AddBoolToObject(context, "has_ethics", has_ethics);
	cJSON_AddBoolToObject(context, "has_labels", has_labels);
	cJSON_AddBoolToObject(context, "is_ready",
	                      has_contact && has_ethics && has_labels && study->pool->count > 0);
}

static cJSON *
read_amendments(Request *request, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	if (!amendment_notes(request->db, request->study, builder, error))
		return NULL;

	g_auto(GStrv) notes = g_strv_builder_end(builder);
	return json_from_texts((const char *const *)notes);
}

/* GET /admin/studies/:study */
Response *
overview_get(Request *request, GError **error)
{
	const Study *study = request->study;
	g_autoptr(cJSON) context = console_context(request, "Overview", "");
	g_autofree char *query = panel_query(study->settings);
	bool is_frozen;

	if (!context_add(context, "origin_counts", gallery_count_origins(request->db, study, error)) ||
	    !context_add(context, "warnings", study_warnings(request->db, study, error)) ||
	    !context_add(context, "amendments", read_amendments(request, error)) ||
	    !study_ask_frozen(request->db, study, &is_frozen, error))
		return NULL;
	add_readiness(context, study);
	cJSON_AddStringToObject(context, "panel_query", query);
	cJSON_AddBoolToObject(context, "is_frozen", is_frozen);
	cJSON_AddNumberToObject(context, "longest_list", study->trials);
	cJSON_AddItemToObject(context, "settings", settings_to_json(study->settings));
	return console_page(request, "overview.html", context);
}

static Response *
change_state(Request *request, StateChange *change, const char *notice, GError **error)
{
	return study_commit_change(request->db, request->study->id, change, error)
	           ? console_redirect(request, "", notice)
	           : NULL;
}

/* POST /admin/studies/:study/open */
Response *
open_post(Request *request, GError **error)
{
	return change_state(request, study_publish, "The study is open. Send its link to your participants.",
	                    error);
}

/* POST /admin/studies/:study/pause */
Response *
pause_post(Request *request, GError **error)
{
	return change_state(request, study_pause, "The study is paused.", error);
}

/* POST /admin/studies/:study/close */
Response *
close_post(Request *request, GError **error)
{
	return change_state(request, study_close, "The study is closed.", error);
}

/* POST /admin/studies/:study/pilot */
Response *
pilot_post(Request *request, GError **error)
{
	g_autoptr(Transaction) transaction = db_begin(request->db, error);
	g_autofree char *token =
	    transaction != NULL ? rater_new_pilot(request->db, request->study->id, error) : NULL;

	if (token == NULL || !db_commit(transaction, error))
		return NULL;
	return response_redirect("/s/%s/r/%s/%s", request->study->name, token,
	                         request_field(request, "survey") != NULL ? "survey" : "pilot");
}
