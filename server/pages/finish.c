#include "server/pages/finish.h"

#include "base/render/escape.h"
#include "server/pages/participant.h"
#include "study/raters/identity.h"
#include "study/raters/panel.h"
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
	g_autofree char *return_link = panel_return_address(settings, panel_id, rater->code);

	cJSON_AddStringToObject(context, "code", token != NULL || return_link == NULL ? rater->code : "");
	cJSON_AddStringToObject(context, "return_link", return_link != NULL ? return_link : "");
	add_reward(context, rater);
	return response_page(200, "participant/finished.html", context);
}
