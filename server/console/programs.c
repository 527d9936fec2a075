/* The programs that have rated a study's items. server/api/programs.c takes their tables. */
#include "study/programs/programs.h"

#include "server/console/frame.h"

/* GET /admin/studies/:study/programs */
Response *
programs_get(Request *request, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, "Ratings by programs", "raters");
	Scale scale = request->study->settings->scale;

	cJSON_AddNumberToObject(context, "lowest", scale.lowest);
	cJSON_AddNumberToObject(context, "highest", scale.highest);
	return context_add(context, "programs", programs_list(request->db, request->study, error))
	           ? console_page(request, "programs.html", context)
	           : NULL;
}

/* POST /admin/studies/:study/programs/remove */
Response *
program_remove_post(Request *request, GError **error)
{
	return programs_remove(request->db, request->study, form_text(request, "program"), error)
	           ? console_redirect(request, "/programs", "The program’s ratings are removed.")
	           : NULL;
}
