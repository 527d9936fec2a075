/* How taking part ends: with a code and the way back to a panel, or by withdrawing. */
#include "base/render/escape.h"
#include "server/pages/participant.h"
#include "study/raters/identity.h"
#include "study/raters/panel.h"
#include "study/raters/withdrawal.h"
#include "study/rewards/reward.h"

/* The amount is the one that this rater was promised, whatever the study offers by now. */
static void
add_reward(cJSON *context, const Rater *rater)
{
	const Settings *settings = rater->study->settings;
	bool is_due = rater->reward == REWARD_RESERVED || (rater->reward == REWARD_WANTED && rater->is_pilot);
	bool is_in_draw = rater->reward == REWARD_DRAW || rater->reward == REWARD_MISSED;
	g_autofree char *amount = settings_amount(settings, rater->cents);
	g_autoptr(GString) escaped = g_string_new(NULL);
	g_autoptr(GString) due = g_string_new(json_get(rater->study->wording, "payment_due")->valuestring);

	escape_markup(escaped, amount);
	g_string_replace(due, "{amount}", escaped->str, 0);
	cJSON_AddItemToObject(context, "payment_due", is_due ? cJSON_CreateRaw(due->str) : cJSON_CreateNull());
	cJSON_AddBoolToObject(context, "payment_missed", rater->reward == REWARD_MISSED);
	cJSON_AddBoolToObject(context, "in_draw", is_in_draw && *settings->prize != '\0');
}

Response *
finished_page(const Request *request, const Rater *rater, const char *token, GError **error)
{
	const Settings *settings = rater->study->settings;
	g_autofree char *panel_id = NULL;

	if (*settings->return_url != '\0' && !identity_panel_id(request->db, rater, &panel_id, error))
		return NULL;

	g_autoptr(cJSON) context = rater_context(rater, token);
	g_autofree char *way_back = panel_return_address(settings, panel_id, rater->code);

	cJSON_AddStringToObject(context, "code", token != NULL || way_back == NULL ? rater->code : "");
	cJSON_AddStringToObject(context, "way_back", way_back != NULL ? way_back : "");
	add_reward(context, rater);
	return response_page(200, "participant/finished.html", context);
}

/* GET /s/:study/r/:token/withdraw */
Response *
withdraw_get(Request *request, GError **error)
{
	g_autoptr(Rater) rater = request_rater(request, error);
	if (rater == NULL)
		return NULL;

	g_autoptr(cJSON) context = rater_context(rater, request_param(request, "token"));
	cJSON_AddBoolToObject(context, "finished", rater->code != NULL);
	return response_page(200, "participant/withdraw.html", context);
}

/* POST /s/:study/r/:token/withdraw. Sent twice, it finds nothing left to erase, and says the same. */
Response *
withdraw_post(Request *request, GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(Rater) rater = request_rater(request, &cause);
	g_autofree char *study = g_uri_escape_string(request_param(request, "study"), NULL, false);

	if (cause != NULL && !g_error_matches(cause, FLINCH_ERROR, ERROR_NOT_FOUND)) {
		g_propagate_error(error, g_steal_pointer(&cause));
		return NULL;
	}
	db_set_actor(request->db, "Flinch");
	if (rater != NULL && !withdrawal_commit(request->db, rater->study->id, rater->id, error))
		return NULL;
	return response_redirect("/s/%s/withdrawn", study);
}

/* GET /s/:study/withdrawn */
Response *
withdrawn_get(Request *request, GError **error)
{
	g_autoptr(Study) study = study_find(request->db, request_param(request, "study"), error);

	return study != NULL ? no_code_response(study, "withdrawn_heading", "withdrawn", 200) : NULL;
}
