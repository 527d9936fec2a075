/* A study's public link: resuming, the panel id, and consent. */
#include "base/token.h"
#include "server/pages/finish.h"
#include "server/pages/participant.h"
#include "server/rate_limit.h"
#include "study/raters/identity.h"
#include "study/raters/panel.h"

#define RESUME_COOKIE "flinch_resume"
#define RESUME_DAYS 30

/* The rater whose token is in this browser's cookie, or NULL. */
static Rater *
remembered_rater(Request *request, const Study *study, char **token)
{
	*token = request_cookie(request, RESUME_COOKIE);
	if (!token_is_well_formed(*token))
		return NULL;

	g_autoptr(Rater) rater = rater_find(request->db, *token, NULL);
	return rater != NULL && rater->study->id == study->id && !rater->is_pilot ? g_steal_pointer(&rater)
	                                                                          : NULL;
}

static Response *
with_cookie(Response *response, const Study *study, const char *token, int days)
{
	g_autofree char *path = g_strconcat("/s/", study->name, NULL);

	response_set_cookie(response, RESUME_COOKIE, token, path, days);
	return response;
}

static Response *
redirect_with_cookie(const Study *study, const char *token)
{
	g_autofree char *address = rater_address(study, token);

	return with_cookie(response_redirect("%s", address), study, token, RESUME_DAYS);
}

static Response *
resume_page(const Rater *rater, const char *token)
{
	g_autoptr(cJSON) context = rater_context(rater, token);

	cJSON_AddBoolToObject(context, "finished", rater->code != NULL);
	return response_page(200, "participant/resume.html", context);
}

/* The page also says what this study's settings add to the consent text. */
static Response *
consent_page(const Request *request, const Study *study, cJSON *owned_context, int status, GError **error)
{
	g_autoptr(cJSON) context = owned_context;

	cJSON_AddBoolToObject(context, "from_panel", study->settings->panel != PANEL_NONE);
	cJSON_AddBoolToObject(context, "asks_background", study->questions->child != NULL);
	return offers_add(context, request->db, study, error)
	           ? response_page(status, "participant/welcome.html", context)
	           : NULL;
}

/* The form carries the token that its sender will have, so sending it twice makes one rater. */
static Response *
ask_consent(const Request *request, const Study *study, const char *panel_id, int status, GError **error)
{
	cJSON *context = participant_context(study);
	g_autofree char *token = token_new();

	cJSON_AddStringToObject(context, "token", token);
	cJSON_AddStringToObject(context, "panel_id", panel_id != NULL ? panel_id : "");
	cJSON_AddNumberToObject(context, "consent_version", study->consent_version);
	cJSON_AddBoolToObject(context, "changed", status == 409);
	return consent_page(request, study, context, status, error);
}

static Response *
ask_panel_id(const Study *study, const char *typed, int status)
{
	g_autoptr(cJSON) context = participant_context(study);

	cJSON_AddStringToObject(context, "parameter", panel_parameter(study->settings));
	cJSON_AddBoolToObject(context, "refused", typed != NULL);
	return response_page(status, "participant/panel-id.html", context);
}

/*
 * The response for a panel id that the study knows; NULL without an error for a new id. Ids can be guessed,
 * so a finished rater's does not lead to the address at which their answers can be erased.
 */
static Response *
respond_to_known_id(Request *request, const Study *study, const char *panel_id, GError **error)
{
	g_auto(Arrival) arrival = { 0 };

	if (!rate_limit_take_once(request, RATE_LIMIT_PANEL_ID, panel_id, error) ||
	    !identity_look_up(request->db, study, panel_id, &arrival, error))
		return NULL;
	if (arrival.token == NULL)
		return arrival.has_withdrawn ? no_code_response(study, "withdrawn_heading", "withdrawn", 200) : NULL;

	g_autoptr(Rater) rater = rater_find(request->db, arrival.token, error);
	g_autofree char *remembered = request_cookie(request, RESUME_COOKIE);

	if (rater == NULL)
		return NULL;
	if (rater->code != NULL && !secrets_equal(remembered, arrival.token))
		return finished_page(request, rater, NULL, error);
	return redirect_with_cookie(study, arrival.token);
}

static Response *
respond_to_newcomer(Request *request, const Study *study, const char *panel_id, GError **error)
{
	Admission admission = admission_check(request->db, study, error);

	if (admission != ADMISSION_GRANTED)
		return refusal_response(study, admission, 200);
	if (study->settings->panel != PANEL_NONE && !panel_id_is_well_formed(panel_id))
		return ask_panel_id(study, panel_id, 200);
	return ask_consent(request, study, panel_id, 200, error);
}

/* GET /s/:study. A panel id takes precedence over a cookie, because people share computers. */
Response *
welcome_get(Request *request, GError **error)
{
	g_autoptr(Study) study = study_find(request->db, request_param(request, "study"), error);
	if (study == NULL)
		return NULL;

	const char *parameter = panel_parameter(study->settings);
	const char *given = parameter != NULL ? request_field(request, parameter) : NULL;
	g_autofree char *panel_id = given != NULL ? g_strstrip(g_strdup(given)) : NULL;
	g_autofree char *token = NULL;
	g_autoptr(Rater) rater = panel_id == NULL ? remembered_rater(request, study, &token) : NULL;

	if (rater != NULL)
		return resume_page(rater, token);

	Response *response = panel_id != NULL ? respond_to_known_id(request, study, panel_id, error) : NULL;
	return response != NULL || *error != NULL ? response
	                                          : respond_to_newcomer(request, study, panel_id, error);
}

/* "Nothing was stored" would be untrue for someone who agreed on this very page before. */
static Response *
decline(Request *request, const Study *study, const char *token)
{
	g_autoptr(Rater) rater = token != NULL ? rater_find(request->db, token, NULL) : NULL;

	return rater != NULL ? redirect_with_cookie(rater->study, token)
	                     : response_redirect("/s/%s/declined", study->name);
}

static Response *
take_consent(Request *request, const Study *study, const char *panel_id, GError **error)
{
	const char *token = request_field(request, "token");

	if (request_field(request, "decline") != NULL)
		return decline(request, study, token);
	if (!study_is_open(study))
		return refusal_response(study, ADMISSION_CLOSED, 409);
	if (!token_is_well_formed(token))
		return ask_consent(request, study, panel_id, 422, error);
	if (whole_number(request_field(request, "consent_version"), G_MAXINT) != study->consent_version)
		return ask_consent(request, study, panel_id, 409, error);
	if (!rate_limit_take(request, RATE_LIMIT_CONSENT, error))
		return NULL;
	if (panel_id == NULL)
		return rater_consent(request->db, study, token, error) ? redirect_with_cookie(study, token) : NULL;
	if (!identity_consent(request->db, study, token, panel_id, error))
		return NULL;

	/* The id stays unknown only if the token was someone else's. */
	Response *response = respond_to_known_id(request, study, panel_id, error);
	return response != NULL || *error != NULL ? response : ask_consent(request, study, panel_id, 422, error);
}

static Response *
take_panel_consent(Request *request, const Study *study, GError **error)
{
	const char *panel_id = request_field(request, "panel_id");

	if (!panel_id_is_well_formed(panel_id))
		return ask_panel_id(study, NULL, 422);

	Response *response = respond_to_known_id(request, study, panel_id, error);
	return response != NULL || *error != NULL ? response : take_consent(request, study, panel_id, error);
}

/* POST /s/:study */
Response *
consent_post(Request *request, GError **error)
{
	g_autoptr(Study) study = study_find(request->db, request_param(request, "study"), error);
	if (study == NULL)
		return NULL;
	if (request_field(request, "afresh") != NULL)
		return with_cookie(response_redirect("/s/%s", study->name), study, "", 0);
	if (study->settings->panel != PANEL_NONE)
		return take_panel_consent(request, study, error);

	/* A second tab, or a page reached with the Back button, must not make a second rater of one person. */
	g_autofree char *earlier_token = NULL;
	g_autoptr(Rater) earlier = remembered_rater(request, study, &earlier_token);
	if (earlier == NULL)
		return take_consent(request, study, NULL, error);
	return g_strcmp0(request_field(request, "token"), earlier_token) == 0
	           ? redirect_with_cookie(study, earlier_token)
	           : response_redirect("/s/%s", study->name);
}

/* GET /s/:study/declined */
Response *
declined_get(Request *request, GError **error)
{
	g_autoptr(Study) study = study_find(request->db, request_param(request, "study"), error);

	return study != NULL ? no_code_response(study, "declined_heading", "declined", 200) : NULL;
}

/* GET /s/:study/r/:token/pilot: the consent page, whose two answers store nothing and set no cookie. */
Response *
pilot_get(Request *request, GError **error)
{
	const char *token = request_param(request, "token");
	g_autoptr(Rater) rater = rater_find(request->db, token, error);

	if (rater == NULL)
		return NULL;
	if (!rater->is_pilot) {
		error_set(error, ERROR_NOT_FOUND, "This rater is no pilot.");
		return NULL;
	}

	g_autoptr(cJSON) context = rater_context(rater, token);
	if (request_field(request, "decline") == NULL)
		return consent_page(request, rater->study, g_steal_pointer(&context), 200, error);
	notice_add(context, "declined_heading", "declined");
	return response_page(200, "participant/notice.html", context);
}
