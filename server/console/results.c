/* The report in the browser, with links to the export's files. */
#include "analysis/report/report.h"
#include "base/json_path.h"
#include "server/console/frame.h"
#include "study/results/export.h"

static cJSON *
names_of(const Outputs *outputs)
{
	cJSON *list = cJSON_CreateArray();

	for (guint i = 0; i < outputs->files->len; i++)
		json_append_text(list, ((const OutputFile *)outputs->files->pdata[i])->name);
	return list;
}

/* The report's own style is the only inline one that may apply. */
static void
allow_report_style(Response *response)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	guint8 digest[32];
	gsize size = sizeof digest;

	g_checksum_update(checksum, (const guchar *)report_style(), -1);
	g_checksum_get_digest(checksum, digest, &size);

	g_autofree char *hash = g_base64_encode(digest, size);
	response_set_header(
	    response, "content-security-policy",
	    "default-src 'none'; style-src 'self' 'sha256-%s'; img-src 'self'; form-action 'none'; "
	    "base-uri 'none'",
	    hash);
}

/* GET /admin/studies/:study/results */
Response *
results_get(Request *request, GError **error)
{
	g_autoptr(Export) export = export_take(request->db, request->study, error);
	if (export == NULL)
		return NULL;

	g_autoptr(cJSON) context = console_context(request, "Results", "results");
	g_autofree char *item_link = g_strconcat(json_text_at(context, "study.address"), "/items/", NULL);
	g_autoptr(GError) refusal = NULL;
	g_auto(GStrv) result_files = NULL;
	g_autoptr(GString) body = export_report_body(export, item_link, &result_files, &refusal);

	json_set(context, "report", body != NULL ? cJSON_CreateRaw(body->str) : NULL);
	json_set_text(context, "refusal", refusal != NULL ? refusal->message : NULL);
	cJSON_AddRawToObject(context, "style", report_style());
	json_set(context, "data_files", names_of(export_data(export)));
	json_set(context, "result_files", json_from_texts((const char *const *)result_files));

	Response *response = console_page(request, "results.html", context);
	allow_report_style(response);
	return response;
}
