#include "lab/suites/graph/suite_sessions.h"

#include "base/folder.h"

#define FOLDER "sessions"
#define ANY_HOST "http://localhost" /* HAR wants one; replay puts the subject's in its place */

/* HAR requires these, but a test that has never run has nothing to put in them. */
static const char EMPTY_ENTRY[] =
    "{\"startedDateTime\":\"1970-01-01T00:00:00Z\",\"time\":0,"
    "\"request\":{\"httpVersion\":\"HTTP/1.1\",\"cookies\":[],\"headers\":[],\"queryString\":[],"
    "\"headersSize\":-1,\"bodySize\":-1},"
    "\"response\":{\"status\":0,\"statusText\":\"\",\"httpVersion\":\"\",\"cookies\":[],\"headers\":[],"
    "\"content\":{\"size\":0,\"mimeType\":\"\"},\"redirectURL\":\"\",\"headersSize\":-1,\"bodySize\":-1},"
    "\"cache\":{},\"timings\":{\"send\":0,\"wait\":0,\"receive\":0}}";

static void
append_entry(GString *har, const Event *event, const EventRequest *request)
{
	g_autoptr(cJSON) entry = cJSON_Parse(EMPTY_ENTRY);
	cJSON *sent = json_get(entry, "request");
	bool has_host = g_ascii_strncasecmp(request->url, "http://", 7) == 0 ||
	                g_ascii_strncasecmp(request->url, "https://", 8) == 0;
	g_autofree char *url = g_strconcat(has_host               ? ""
	                                   : *request->url == '/' ? ANY_HOST
	                                                          : ANY_HOST "/",
	                                   request->url, NULL);

	json_set_text(entry, "comment", event->name);
	json_set_text(sent, "method", request->method);
	json_set_text(sent, "url", url);
	if (*request->body != '\0') {
		cJSON *body = cJSON_AddObjectToObject(sent, "postData");

		json_set_text(body, "mimeType",
		              strchr("{[", *request->body) != NULL ? "application/json"
		                                                   : "application/x-www-form-urlencoded");
		json_set_text(body, "text", request->body);
	}

	g_autofree char *text = cJSON_PrintUnformatted(entry);
	g_string_append_printf(har, "%s\n%s", har->len > 0 ? "," : "", text);
}

static void
remove_stale(Result *result, const char *folder, GHashTable *fresh)
{
	g_autofree char *path = g_build_filename(folder, FOLDER, NULL);
	g_auto(GStrv) entries = folder_list(path);
	g_autoptr(GRegex) ours = g_regex_new("^test-[0-9]{3,}\\.har$", 0, 0, NULL);

	for (char **entry = entries; *entry != NULL; entry++) {
		g_autofree char *name = g_build_filename(FOLDER, *entry, NULL);

		if (g_regex_match(ours, *entry, 0, NULL) && !g_hash_table_contains(fresh, name))
			result_add_file(result, name, NULL);
	}
}

guint
suite_add_sessions(Result *result, const EventGraph *graph, const Suite *suite, const char *folder)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GString) entries = g_string_new(NULL);
	int digits = MAX(g_snprintf(NULL, 0, "%u", suite->tests), 3); /* so that the names sort in order */
	guint test = 0;

	for (guint i = 0; i < suite->events->len; i++) {
		guint index = g_array_index(suite->events, guint, i);
		const Event *event = event_at(graph, index);

		for (guint k = 0; event->requests != NULL && k < event->requests->len; k++)
			append_entry(entries, event, &g_array_index(event->requests, EventRequest, k));
		test += index == EVENT_FINISH;
		if (index != EVENT_FINISH || entries->len == 0)
			continue;

		char *name = g_strdup_printf(FOLDER "/test-%0*u.har", digits, test);
		char *har = g_strdup_printf("{\"log\":{\"version\":\"1.2\",\"creator\":{\"name\":\"Flinch\","
		                            "\"version\":\"" FLINCH_VERSION "\"},\"entries\":[%s\n]}}\n",
		                            entries->str);
		result_add_file(result, name, g_bytes_new_take(har, strlen(har)));
		g_hash_table_add(names, name);
		g_string_truncate(entries, 0);
	}
	remove_stale(result, folder, names);
	return g_hash_table_size(names);
}
