/* Trials and answers. A rater's own address shows their current step: the start page, a trial or the last
 * page. */
#include "server/error_response.h"
#include "server/pages/finish.h"
#include "server/pages/participant.h"
#include "server/pages/start.h"
#include "study/raters/answer.h"
#include "study/rewards/reward.h"
#include "study/wording.h"

#define WIDEST_VIEWPORT 100000
#define MOST_WIDE_LEVELS 5 /* that have room for their words beside their numbers */

static void
add_size(cJSON *context, const char *name, Size size)
{
	cJSON *object = cJSON_AddObjectToObject(context, name);

	cJSON_AddNumberToObject(object, "width", size.width);
	cJSON_AddNumberToObject(object, "height", size.height);
}

/* The page gets only the item's scenario and the screenshots' sizes, so that it cannot reveal which item it
 * is. */
static void
add_trial(cJSON *context, const Rater *rater)
{
	int position = rater->answered + 1;
	bool is_practice = position <= rater->practice;
	int done = is_practice ? rater->answered : rater->answered - rater->practice;
	int total = is_practice ? rater->practice : rater->trials - rater->practice;
	const cJSON *words = json_get(rater->study->wording, is_practice ? "practice_progress" : "progress");
	g_autoptr(GString) progress = g_string_new(words->valuestring);

	wording_fill(progress, "{position}", done + 1);
	wording_fill(progress, "{total}", total);
	cJSON_AddRawToObject(context, "progress", progress->str);
	cJSON_AddNumberToObject(context, "answered", done);
	cJSON_AddNumberToObject(context, "position", position);
	cJSON_AddNumberToObject(context, "total", total);
	cJSON_AddItemToObject(context, "following",
	                      position < rater->trials ? cJSON_CreateNumber(position + 1) : cJSON_CreateNull());
	cJSON_AddStringToObject(context, "scenario", rater->item->scenario);
	cJSON_AddBoolToObject(context, "is_long_scale",
	                      scale_levels(rater->study->settings->scale) > MOST_WIDE_LEVELS);
	add_size(context, "current", rater->item->current);
	add_size(context, "next", rater->item->next);
}

/* With status 422, the page says that no valid rating was chosen. */
static Response *
step_page(const Request *request, Rater *rater, int status, GError **error)
{
	const char *token = request_param(request, "token");

	if (!reward_settle(request->db, rater, error))
		return NULL;
	if (rater->code != NULL)
		return finished_page(request, rater, token, error);
	if (rater->item == NULL)
		return start_page(request, rater, error);

	g_autoptr(cJSON) context = rater_context(rater, token);
	if (rater->reward == REWARD_MISSED) {
		cJSON_AddBoolToObject(context, "in_draw", *rater->study->settings->prize != '\0');
		return response_page(200, "participant/missed.html", context);
	}
	add_trial(context, rater);
	cJSON_AddBoolToObject(context, "refused", status == 422);
	return response_page(status, "participant/trial.html", context);
}

/* GET /s/:study/r/:token */
Response *
step_get(Request *request, GError **error)
{
	g_autoptr(Rater) rater = request_rater(request, error);

	return rater != NULL ? step_page(request, rater, 200, error) : NULL;
}

/* GET /s/:study/r/:token/instructions */
Response *
instructions_get(Request *request, GError **error)
{
	g_autoptr(Rater) rater = request_rater(request, error);
	if (rater == NULL)
		return NULL;

	g_autoptr(cJSON) context = rater_context(rater, request_param(request, "token"));
	return response_page(200, "participant/instructions.html", context);
}

/* POST /s/:study/r/:token/unpaid */
Response *
unpaid_post(Request *request, GError **error)
{
	g_autoptr(Rater) rater = request_rater(request, error);

	return rater != NULL && reward_acknowledge(request->db, rater, error)
	           ? redirect_to_step(rater, request_param(request, "token"))
	           : NULL;
}

/* GET /s/:study/r/:token/:position/feedback. The rating is in the query, because a pilot's is not stored. */
Response *
feedback_get(Request *request, GError **error)
{
	int position = whole_number(request_param(request, "position"), G_MAXINT);
	int rating = whole_number(request_field(request, "rating"), GREATEST_RATING);
	g_autoptr(Rater) rater = request_rater(request, error);
	const Item *item = rater != NULL ? rater_practice_item(request->db, rater, position, error) : NULL;

	if (item == NULL)
		return NULL;

	g_autoptr(cJSON) context = rater_context(rater, request_param(request, "token"));
	cJSON *levels = cJSON_Duplicate(json_get(rater->study->wording, "scale"), true);
	const AnswerKey *key = &item->screening;

	cJSON_AddItemToObject(context, "levels", levels);
	for (cJSON *level = levels->child; level != NULL; level = level->next) {
		int number = json_number(level, "rating");

		cJSON_AddBoolToObject(level, "fits", number >= key->lowest_right && number <= key->highest_right);
		cJSON_AddBoolToObject(level, "is_chosen", number == rating);
	}
	cJSON_AddBoolToObject(context, "is_right", rating >= key->lowest_right && rating <= key->highest_right);
	cJSON_AddBoolToObject(context, "is_last", position == rater->practice);
	cJSON_AddNumberToObject(context, "position", position);
	cJSON_AddStringToObject(context, "scenario", item->scenario);
	cJSON_AddStringToObject(context, "feedback", item->feedback);
	add_size(context, "next", item->next);
	return response_page(200, "participant/feedback.html", context);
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
	return is_skip(request) ? NOT_GIVEN : whole_number(request_field(request, "rating"), GREATEST_RATING);
}

/* A request without an answer gets no position, so nothing is stored but its rater is still found. A time or
 * width that is out of range is left out. */
static Answer
read_answer(const Request *request)
{
	return (Answer){
		.token = request_param(request, "token"),
		.position = is_skip(request) || rating_of(request) != NOT_GIVEN
		                ? whole_number(request_field(request, "position"), G_MAXINT)
		                : NOT_GIVEN,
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

static Response *
redirect_to_feedback(const Request *request, Rater *rater, GError **error)
{
	g_autofree char *address = rater_address(rater->study, request_param(request, "token"));
	Answer answer = read_answer(request);

	if (!reward_settle(request->db, rater, error))
		return NULL;
	if (answer.position != rater->answered)
		return response_redirect("%s", address);
	return response_redirect("%s/%d/feedback?rating=%d", address, answer.position, answer.rating);
}

/* POST /s/:study/r/:token */
Response *
answer_post(Request *request, GError **error)
{
	g_autoptr(Rater) rater = g_steal_pointer(&request->outcome);

	if (!is_skip(request) && !scale_has(rater->study->settings->scale, rating_of(request)))
		return step_page(request, rater, 422, error);
	if (rater->answered > 0 && rater->answered <= rater->practice)
		return redirect_to_feedback(request, rater, error);

	/*
	 * Browsers send this header when they submit a form themselves. A redirect keeps the POST out of their
	 * history, where Back and reload would ask whether to send it again. Our script gets the next trial at
	 * once.
	 */
	if (request_header(request, "upgrade-insecure-requests") != NULL)
		return redirect_to_step(rater, request_param(request, "token"));
	return step_page(request, rater, 200, error);
}
