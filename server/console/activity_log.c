/* The Log page: who did what in a study. */
#include "study/activity_log.h"
#include "server/console/frame.h"

#define PAGE_LENGTH 200

/* GET /admin/studies/:study/log */
Response *
log_get(Request *request, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, "Log", "log");
	int before = whole_number(request_field(request, "before"), G_MAXINT);
	cJSON *entries = activity_log_read(request->db, request->study->id, before < 0 ? G_MAXINT64 : before,
	                                   PAGE_LENGTH, error);

	if (!context_add(context, "entries", entries))
		return NULL;

	cJSON *last = cJSON_GetArrayItem(entries, PAGE_LENGTH - 1);
	cJSON_AddItemToObject(context, "older",
	                      last != NULL ? cJSON_Duplicate(json_get(last, "id"), false) : cJSON_CreateNull());
	return console_page(request, "log.html", context);
}
