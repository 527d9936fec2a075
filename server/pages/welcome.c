/* From the public link to consent. */
#include "server/pages/participant.h"
#include "server/throttle.h"
#include "study/token.h"

#define RESUME_COOKIE "flinch_resume"
#define RESUME_DAYS 30

/* Whom this browser was last used for in this study. */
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
resume_page(const Rater *rater, const char *token)
{
	g_autoptr(cJSON) context = rater_context(rater, token);

	cJSON_AddBoolToObject(context, "finished", rater->code != NULL);
	return response_page(200, "participant/resume.html", context);
}

/* The form carries the token that its sender will have, so sending it twice makes one rater. */
static Response *
consent_page(const Study *study, int status)
{
	g_autoptr(cJSON) context = participant_context(study);
	g_autofree char *token = token_new();

	cJSON_AddStringToObject(context, "token", token);
	cJSON_AddNumberToObject(context, "consent_version", study->consent_version);
	cJSON_AddBoolToObject(context, "changed", status == 409);
	return response_page(status, "participant/welcome.html", context);
}

/* GET /s/:study */
Response *
welcome_get(Request *request, GError **error)
{
	g_autoptr(Study) study = study_find(request->db, request_param(request, "study"), error);
	if (study == NULL)
		return NULL;

	g_autofree char *token = NULL;
	g_autoptr(Rater) rater = remembered_rater(request, study, &token);
	if (rater != NULL)
		return resume_page(rater, token);

	Admission admission = admission_check(request->db, study, error);
	return admission == ADMISSION_GRANTED ? consent_page(study, 200)
	                                      : refusal_response(study, admission, 200);
}

static Response *
with_cookie(Response *response, const Study *study, const char *token, int days)
{
	g_autofree char *path = g_strconcat("/s/", study->name, NULL);

	response_set_cookie(response, RESUME_COOKIE, token, path, days);
	return response;
}

static Response *
go_to_instructions(const Study *study, const char *token)
{
	g_autofree char *address = rater_address(study, token);

	return with_cookie(response_redirect("%s", address), study, token, RESUME_DAYS);
}

/* "Nothing was stored" would be untrue for someone who agreed on this very page before. */
static Response *
decline(Request *request, const Study *study, const char *token)
{
	g_autoptr(Rater) rater = token != NULL ? rater_find(request->db, token, NULL) : NULL;

	return rater != NULL ? go_to_instructions(rater->study, token)
	                     : response_redirect("/s/%s/declined", study->name);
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

	/* A second tab, or a page that Back brought up, must not make a second rater of one person. */
	const char *token = request_field(request, "token");
	g_autofree char *earlier_token = NULL;
	g_autoptr(Rater) earlier = remembered_rater(request, study, &earlier_token);
	if (earlier != NULL)
		return g_strcmp0(token, earlier_token) == 0 ? go_to_instructions(study, token)
		                                            : response_redirect("/s/%s", study->name);
	if (request_field(request, "decline") != NULL)
		return decline(request, study, token);
	if (!study_is_open(study))
		return refusal_response(study, ADMISSION_CLOSED, 409);
	if (!token_is_well_formed(token))
		return consent_page(study, 422);
	if (whole_number(request_field(request, "consent_version"), G_MAXINT) != study->consent_version)
		return consent_page(study, 409);
	if (!throttle_take(request, THROTTLE_CONSENT, error))
		return NULL;
	return rater_consent(request->db, study, token, error) ? go_to_instructions(study, token) : NULL;
}

/* GET /s/:study/declined */
Response *
declined_get(Request *request, GError **error)
{
	g_autoptr(Study) study = study_find(request->db, request_param(request, "study"), error);
	if (study == NULL)
		return NULL;

	g_autoptr(cJSON) context = notice_context(study, "declined_heading", "declined");
	return response_page(200, "participant/notice.html", context);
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
		return response_page(200, "participant/welcome.html", context);
	notice_add(context, "declined_heading", "declined");
	return response_page(200, "participant/notice.html", context);
}
