/* The report in the browser, with links to the export's files. */
#include "analysis/report/report.h"
#include "base/json_path.h"
#include "base/text.h"
#include "server/console/frame.h"
#include "study/results/export.h"

static void
list_files(cJSON *context, const char *name, const Outputs *outputs)
{
	cJSON *list = cJSON_AddArrayToObject(context, name);

	for (guint i = 0; outputs != NULL && i < outputs->files->len; i++) {
		const OutputFile *file = outputs->files->pdata[i];

		if (!g_str_equal(file->name, REPORT_BODY))
			json_append_text(list, file->name);
	}
}

static cJSON *
report_body(const Outputs *results)
{
	g_autofree char *body = text_from_bytes(outputs_find(results, REPORT_BODY));

	return cJSON_CreateRaw(body);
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
	const Outputs *results = export_results(export, item_link, &refusal);

	json_set(context, "report", results != NULL ? report_body(results) : NULL);
	json_set_text(context, "refusal", refusal != NULL ? refusal->message : NULL);
	cJSON_AddRawToObject(context, "style", report_style());
	list_files(context, "data_files", export_data(export));
	list_files(context, "result_files", results);

	Response *response = console_page(request, "results.html", context);
	allow_report_style(response);
	return response;
}
