/* Turns an error into a status and a page. A participant sees the study's own words, never the error's. */
#include "server/pages/participant.h"

#include <stdio.h>

static int
status_of(const GError *error)
{
	static const int statuses[] = {
		[ERROR_USAGE] = 400,     [ERROR_INVALID] = 422,   [ERROR_TOO_LARGE] = 413,
		[ERROR_NOT_FOUND] = 404, [ERROR_CONFLICT] = 409,  [ERROR_UNKNOWN_USER] = 401,
		[ERROR_FORBIDDEN] = 403, [ERROR_THROTTLED] = 429, [ERROR_UNAVAILABLE] = 503,
		[ERROR_INTERNAL] = 500,
	};

	return error->domain == FLINCH_ERROR ? statuses[error->code] : 500;
}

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
	cJSON *field = cJSON_CreateObject();

	cJSON_AddStringToObject(field, "name", name);
	cJSON_AddStringToObject(field, "value", value);
	cJSON_AddItemToArray(fields, field);
}

Response *
error_response(const Request *request, const GError *error)
{
	const char *name = request_param(request, "study");
	g_autoptr(Study) study = name != NULL ? study_remembered(name) : NULL;
	int status = status_of(error);

	if (status < 500) {
		g_autoptr(cJSON) context = notice_context(study, "not_found_heading", "not_found");

		return response_page(status, "participant/notice.html", context);
	}

	/* The page's form sends the same request again, so an answer is not lost. */
	g_autoptr(cJSON) context = participant_context(study);
	log_failure(request, error);
	cJSON_AddStringToObject(context, "method", request->method == METHOD_GET ? "get" : "post");
	g_hash_table_foreach(request->fields, add_field, cJSON_AddArrayToObject(context, "fields"));
	return response_page(status, "participant/trouble.html", context);
}
