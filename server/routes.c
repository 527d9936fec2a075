#include "server/routes.h"

#include "server/pages/pages.h"

static const Route ROUTES[] = {
	{ METHOD_POST, "/s/:study/r/:token", LANE_ANSWERS, answer_post, answers_commit },
	{ METHOD_GET, "/s/:study/r/:token", LANE_PAGES, step_get },
	{ METHOD_POST, "/s/:study/r/:token/start", LANE_STARTS, start_post },
	{ METHOD_GET, "/s/:study/r/:token/:position/:screenshot", LANE_SCREENSHOTS, screenshot_get },
	{ METHOD_GET, "/s/:study", LANE_PAGES, welcome_get },
	{ METHOD_POST, "/s/:study", LANE_PAGES, consent_post },
	{ METHOD_GET, "/s/:study/declined", LANE_PAGES, declined_get },
	{ METHOD_GET, "/s/:study/r/:token/instructions", LANE_PAGES, instructions_get },
	{ METHOD_GET, "/static/:version/:file", LANE_NONE, asset_get },
	{ METHOD_GET, "/healthz", LANE_PAGES, health_get },
	{ METHOD_GET, "/", LANE_NONE, home_get },
};

/* Walks pattern and path part by part. A slash at the path's end does not count. */
static bool
matches(const char *pattern, const char *path, GHashTable *params)
{
	while (*pattern == '/' && *path == '/') {
		size_t wanted = strcspn(++pattern, "/");
		size_t given = strcspn(++path, "/");

		if (*pattern == ':' ? given == 0 : wanted != given || strncmp(pattern, path, given) != 0)
			return false;
		if (*pattern == ':' && params != NULL)
			g_hash_table_insert(params, g_strndup(pattern + 1, wanted - 1), g_strndup(path, given));
		pattern += wanted;
		path += given;
	}
	return *pattern == '\0' && (*path == '\0' || g_str_equal(path, "/"));
}

bool
routes_match(Request *request)
{
	const Route *other_method = NULL;

	for (const Route *route = ROUTES; route < ROUTES + G_N_ELEMENTS(ROUTES); route++) {
		if (!matches(route->pattern, request->path, NULL))
			continue;
		if (route->method == request->method) {
			request->route = route;
			return matches(route->pattern, request->path, request->params);
		}
		other_method = route;
	}

	g_autoptr(GError) error = NULL;
	error_set(&error, ERROR_NOT_FOUND, "There is nothing at this address.");
	request->response = error_response(request, error);
	if (other_method != NULL) {
		request->response->status = 405;
		response_set_header(request->response, "allow",
		                    other_method->method == METHOD_GET ? "GET, HEAD" : "POST");
	}
	return false;
}

void
routes_prepare(Request **requests, guint count, Db *db)
{
	g_autoptr(GPtrArray) sound = g_ptr_array_sized_new(count);
	g_autoptr(GError) outage = NULL;

	if (db != NULL)
		db_connect(db, &outage);
	for (guint i = 0; i < count; i++) {
		g_autoptr(GError) error = NULL;

		requests[i]->db = db;
		if (request_read_fields(requests[i], &error) && outage == NULL)
			g_ptr_array_add(sound, requests[i]);
		else
			requests[i]->response = error_response(requests[i], error != NULL ? error : outage);
	}
	if (sound->len > 0 && requests[0]->route->commit != NULL)
		requests[0]->route->commit((Request **)sound->pdata, sound->len, db);
}

void
routes_handle(Request *request)
{
	g_autoptr(GError) error = NULL;

	if (request->response == NULL)
		request->response = request->route->handle(request, &error);
	if (request->response == NULL)
		request->response = error_response(request, error);
}
