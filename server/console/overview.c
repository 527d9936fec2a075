/* A study's first page, and what can be done to the study as a whole. */
#include "server/console/frame.h"
#include "study/amendment.h"
#include "study/assignment/screening.h"
#include "study/items/gallery.h"
#include "study/items/set_zip.h"
#include "study/items/warnings.h"
#include "study/lifecycle.h"
#include "study/raters/panel.h"
#include "study/raters/rater.h"

static void
add_readiness(cJSON *context, const Study *study)
{
	bool has_contact = study_has_contact(study->settings);
	bool has_ethics = study_has_ethics(study->settings);
	guint practice = screening_count(study, SCREENING_PRACTICE);
	guint checks = screening_count(study, SCREENING_CHECK);

	cJSON_AddNumberToObject(context, "in_use", study->pool->count);
	cJSON_AddNumberToObject(context, "practice", practice);
	cJSON_AddNumberToObject(context, "checks", checks);
	cJSON_AddNumberToObject(context, "retired", study->item_count - study->pool->count - practice - checks);
	cJSON_AddBoolToObject(context, "has_contact", has_contact);
	cJSON_AddBoolToObject(context, "has_ethics", has_ethics);
	cJSON_AddBoolToObject(context, "is_ready", has_contact && has_ethics && study->pool->count > 0);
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

	if (!context_add(context, "census", gallery_count_origins(request->db, study, error)) ||
	    !context_add(context, "warnings", study_warnings(request->db, study, error)) ||
	    !context_add(context, "history", read_amendments(request, error)) ||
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

static cJSON *
deletion_context(Request *request, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, "Delete the study", "");

	cJSON_AddStringToObject(context, "typed_name", form_text(request, "name"));
	return context_add(context, "holds", study_contents(request->db, request->study->id, error))
	           ? g_steal_pointer(&context)
	           : NULL;
}

/* GET /admin/studies/:study/delete */
Response *
delete_get(Request *request, GError **error)
{
	g_autoptr(cJSON) context = deletion_context(request, error);

	return context != NULL ? console_page(request, "delete.html", context) : NULL;
}

/* POST /admin/studies/:study/delete */
Response *
delete_post(Request *request, GError **error)
{
	g_autofree char *typed = g_strstrip(g_strdup(form_text(request, "name")));

	if (g_ascii_strcasecmp(typed, request->study->name) != 0) {
		g_autoptr(cJSON) context = deletion_context(request, error);

		if (context == NULL)
			return NULL;
		error_set(error, ERROR_INVALID, "Nothing was deleted. To confirm, type \"%s\".",
		          request->study->name);
		return console_refusal(request, "delete.html", context, error);
	}
	if (!study_commit_change(request->db, request->study->id, study_delete, error))
		return NULL;
	g_clear_pointer(&request->study, study_unref);
	return console_redirect(request, "", "The study is deleted.");
}

static Response *
download(const char *file_name, const Spool *spool, GError **error)
{
	GBytes *content = spool_content(spool, error);

	return content != NULL ? response_download(file_name, content) : NULL;
}

/* GET /admin/studies/:study/set.zip */
Response *
set_get(Request *request, GError **error)
{
	g_autoptr(Spool) spool = spool_new(error);

	if (spool == NULL || !set_zip_study(request->db, request->study, spool->fd, error))
		return NULL;

	g_autofree char *file_name = study_file_name(request->study, "set.zip");
	return download(file_name, spool, error);
}

/* GET /admin/template.zip */
Response *
template_get(G_GNUC_UNUSED Request *request, GError **error)
{
	g_autoptr(Spool) spool = spool_new(error);

	return spool != NULL && set_zip_template(spool->fd, error) ? download("template-set.zip", spool, error)
	                                                           : NULL;
}
