#include "server/api/error.h"

static const char *
code_of(int status)
{
	switch (status) {
	case 401:
		return "unauthorized";
	case 403:
		return "forbidden";
	case 404:
		return "not_found";
	case 409:
		return "conflict";
	case 413:
	case 414:
	case 431:
		return "too_large";
	case 422:
		return "invalid";
	case 503:
		return "unavailable";
	default:
		return status < 500 ? "bad_request" : "internal";
	}
}

static void
add_problem(cJSON *list, const Problem *problem)
{
	cJSON *object = json_append_object(list);
	g_autofree char *file = g_utf8_make_valid(problem->file, -1);
	g_autofree char *message = g_utf8_make_valid(problem->message, -1);

	cJSON_AddStringToObject(object, "file", file);
	cJSON_AddItemToObject(object, "row",
	                      problem->row > 0 ? cJSON_CreateNumber(problem->row) : cJSON_CreateNull());
	cJSON_AddStringToObject(object, "message", message);
}

Response *
api_error(int status, const char *message, const Problems *problems)
{
	g_autoptr(cJSON) body = cJSON_CreateObject();
	cJSON *error = cJSON_AddObjectToObject(body, "error");

	cJSON_AddStringToObject(error, "code", code_of(status));
	cJSON_AddStringToObject(error, "message", message);
	if (problems != NULL) {
		cJSON *list = cJSON_AddArrayToObject(error, "problems");

		for (guint i = 0; i < problems->listed->len; i++)
			add_problem(list, problems->listed->pdata[i]);
	}

	Response *response = response_json(status, body);
	if (status == 401)
		response_set_header(response, "www-authenticate", "Bearer");
	return response;
}

Response *
api_refuse_upload(const char *what, const Problems *problems, const GError *error)
{
	if (problems->count == 0 || !g_error_matches(error, FLINCH_ERROR, ERROR_INVALID))
		return NULL;

	g_autofree char *message = g_strdup_printf("The %s has %u problem%s. Nothing of it was added.", what,
	                                           problems->count, problems->count == 1 ? "" : "s");
	return api_error(422, message, problems);
}
