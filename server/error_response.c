#include "server/error_response.h"

#include "server/access.h"
#include "server/api/error.h"
#include "server/console/frame.h"
#include "server/pages/participant.h"

#include <stdio.h>

/* At most a line a second, since an outage fails every request. The path stays out: it can hold a token. */
static void
log_failure(const Request *request, const GError *error)
{
	static int last_second;
	int second = g_get_monotonic_time() / G_USEC_PER_SEC;

	if (g_atomic_int_exchange(&last_second, second) != second)
		fprintf(stderr, "flinch serve: %s: %s\n", request->route->pattern, error->message);
}

static void
add_field(void *name, void *value, void *fields)
{
	cJSON *field = json_append_object(fields);

	cJSON_AddStringToObject(field, "name", name);
	cJSON_AddStringToObject(field, "value", value);
}

/* A participant sees the study's own words, never the error's. */
static Response *
participant_error(const Request *request, int status)
{
	const char *name = request_param(request, "study");
	g_autoptr(Study) study = name != NULL ? study_remembered(name) : NULL;

	if (status < 500 && status != 429) {
		g_autoptr(cJSON) context = notice_context(study, "not_found_heading", "not_found");

		return response_page(status, "participant/notice.html", context);
	}

	/* The page's form sends the same request again, so an answer is not lost. */
	g_autoptr(cJSON) context = participant_context(study);
	cJSON_AddStringToObject(context, "method", request->method == METHOD_GET ? "get" : "post");
	g_hash_table_foreach(request->fields, add_field, cJSON_AddArrayToObject(context, "fields"));
	return response_page(status, "participant/trouble.html", context);
}

static Response *
console_error(const Request *request, int status, const char *message)
{
	if (status == 401 && request->method == METHOD_GET) {
		g_autofree char *next = g_uri_escape_string(request->path, "/", false);

		return response_redirect(CONSOLE_PATH "/sign-in?next=%s", next);
	}

	g_autoptr(cJSON) context =
	    console_context(request, status == 404 ? "Not found" : "That did not work", "none");
	cJSON_ReplaceItemInObjectCaseSensitive(context, "error", cJSON_CreateString(message));

	Response *response = console_page(request, "error.html", context);
	response->status = status;
	return response;
}

Response *
error_response(const Request *request, const GError *error)
{
	int status = error_status(error);
	const char *message = error->message;

	if (status >= 500) {
		log_failure(request, error);
		message =
		    status == 503
		        ? "The server is busy, or cannot reach its database or disk. Try again in a moment; its log has the cause."
		        : "Something went wrong in Flinch. The server's log has the cause.";
	}
	if (request_is_for_api(request) || request->method == METHOD_PUT)
		return api_error(status, message, NULL);
	return request_is_for_console(request) ? console_error(request, status, message)
	                                       : participant_error(request, status);
}
