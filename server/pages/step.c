/* A rater's own address: the instructions, each trial, and the closing page. */
#include "server/pages/participant.h"
#include "server/throttle.h"
#include "study/answer.h"
#include "study/crowd.h"
#include "study/token.h"
#include "study/wording.h"

#define WIDEST_VIEWPORT 100000

static void
add_size(cJSON *context, const char *name, Size size)
{
	cJSON *object = cJSON_AddObjectToObject(context, name);

	cJSON_AddNumberToObject(object, "width", size.width);
	cJSON_AddNumberToObject(object, "height", size.height);
}

/* Of the item, only the scenario and the screenshots' sizes reach the page. All else goes by position. */
static void
add_trial(cJSON *context, const Rater *rater)
{
	int position = rater->answered + 1;
	g_autoptr(GString) progress = g_string_new(json_get(rater->study->wording, "progress")->valuestring);

	wording_fill(progress, "{position}", position);
	wording_fill(progress, "{total}", rater->trials);
	cJSON_AddRawToObject(context, "progress", progress->str);
	cJSON_AddNumberToObject(context, "answered", rater->answered);
	cJSON_AddNumberToObject(context, "position", position);
	cJSON_AddNumberToObject(context, "total", rater->trials);
	cJSON_AddItemToObject(context, "following",
	                      position < rater->trials ? cJSON_CreateNumber(position + 1) : cJSON_CreateNull());
	cJSON_AddStringToObject(context, "scenario", rater->item->scenario);
	add_size(context, "current", rater->item->current);
	add_size(context, "next", rater->item->next);
}

/* Status 422 asks for a rating on the scale, and 409 to read the instructions again. */
static Response *
step_page(const Request *request, const Rater *rater, int status)
{
	g_autoptr(cJSON) context = rater_context(rater, request_param(request, "token"));

	if (rater->code != NULL) {
		cJSON_AddStringToObject(context, "code", rater->code);
		return response_page(status, "participant/finished.html", context);
	}
	if (rater->item == NULL) {
		cJSON_AddStringToObject(context, "stamp", rater->study->guide_stamp);
		cJSON_AddBoolToObject(context, "changed", status == 409);
		return response_page(status, "participant/start.html", context);
	}

	add_trial(context, rater);
	cJSON_AddBoolToObject(context, "refused", status == 422);
	return response_page(status, "participant/trial.html", context);
}

static Response *
redirect_to_step(const Request *request, const Rater *rater)
{
	g_autofree char *address = rater_address(rater->study, request_param(request, "token"));

	return response_redirect("%s", address);
}

static Rater *
find_rater(Request *request, GError **error)
{
	return rater_find(request->db, request_param(request, "token"), error);
}

/* GET /s/:study/r/:token */
Response *
step_get(Request *request, GError **error)
{
	g_autoptr(Rater) rater = find_rater(request, error);

	return rater != NULL ? step_page(request, rater, 200) : NULL;
}

/* GET /s/:study/r/:token/instructions */
Response *
instructions_get(Request *request, GError **error)
{
	g_autoptr(Rater) rater = find_rater(request, error);
	if (rater == NULL)
		return NULL;

	g_autoptr(cJSON) context = rater_context(rater, request_param(request, "token"));
	return response_page(200, "participant/instructions.html", context);
}

static bool
count_start(Request *request, const Rater *rater, GError **error)
{
	bool is_crowd = throttle_is_crowd(request, THROTTLE_START);

	return throttle_take(request, THROTTLE_START, error) &&
	       (!is_crowd || crowd_join(request->db, rater, error));
}

/* POST /s/:study/r/:token/start */
Response *
start_post(Request *request, GError **error)
{
	g_autoptr(Rater) rater = find_rater(request, error);
	if (rater == NULL)
		return NULL;

	const char *stamp = request_field(request, "stamp");
	if (rater->trials == 0 && stamp != NULL && !g_str_equal(stamp, rater->study->guide_stamp))
		return step_page(request, rater, 409);
	if (rater->trials == 0 && !count_start(request, rater, error))
		return NULL;

	g_autoptr(GRand) random = unpredictable_random();
	Admission admission = admission_start(request->db, rater, random, error);
	return admission == ADMISSION_GRANTED ? redirect_to_step(request, rater)
	                                      : refusal_response(rater->study, admission, 409);
}

/* GET /s/:study/r/:token/:position/:screenshot */
Response *
screenshot_get(Request *request, GError **error)
{
	const char *name = request_param(request, "screenshot");
	bool is_next = g_str_equal(name, "next");

	if (!is_next && !g_str_equal(name, "current")) {
		error_set(error, ERROR_NOT_FOUND, "A trial has no such screenshot.");
		return NULL;
	}

	g_autofree char *media_type = NULL;
	GBytes *image = rater_screenshot(request->db, request_param(request, "token"),
	                                 whole_number(request_param(request, "position"), G_MAXINT),
	                                 is_next ? SCREENSHOT_NEXT : SCREENSHOT_CURRENT, &media_type, error);
	if (image == NULL)
		return NULL;

	Response *response = response_new(200, media_type, image);
	response_set_header(response, "cache-control", "private, max-age=86400, immutable");
	return response;
}

static bool
is_skip(const Request *request)
{
	return request_field(request, "skip") != NULL;
}

static int
rating_of(const Request *request)
{
	return is_skip(request) ? NOT_GIVEN : whole_number(request_field(request, "rating"), HIGHEST_RATING);
}

static bool
is_valid(const Request *request)
{
	return is_skip(request) || rating_of(request) != NOT_GIVEN;
}

/* Without a position, an answer stores nothing and still finds its rater. A senseless measure is left out. */
static Answer
read_answer(const Request *request)
{
	return (Answer){
		.token = request_param(request, "token"),
		.position =
		    is_valid(request) ? whole_number(request_field(request, "position"), G_MAXINT) : NOT_GIVEN,
		.rating = rating_of(request),
		.response_ms = whole_number(request_field(request, "response_ms"), G_MAXINT),
		.enlarged = whole_number(request_field(request, "enlarged"), 1),
		.viewport_width = whole_number(request_field(request, "viewport_width"), WIDEST_VIEWPORT),
	};
}

void
answers_commit(Request **requests, guint count, Db *db)
{
	g_autofree Answer *answers = g_new(Answer, count);

	for (guint i = 0; i < count; i++)
		answers[i] = read_answer(requests[i]);
	answers_record(db, answers, count);
	for (guint i = 0; i < count; i++) {
		requests[i]->outcome = answers[i].rater;
		if (answers[i].error != NULL)
			requests[i]->response = error_response(requests[i], answers[i].error);
		g_clear_error(&answers[i].error);
	}
}

/* POST /s/:study/r/:token */
Response *
answer_post(Request *request, G_GNUC_UNUSED GError **error)
{
	g_autoptr(Rater) rater = g_steal_pointer(&request->outcome);

	if (!is_valid(request))
		return step_page(request, rater, 422);

	/*
	 * Browsers send this header when they submit a form themselves. A redirect keeps the POST out of their
	 * history, where Back and reload would ask whether to send it again. Our script gets the next trial at
	 * once.
	 */
	if (request_header(request, "upgrade-insecure-requests") != NULL)
		return redirect_to_step(request, rater);
	return step_page(request, rater, 200);
}
