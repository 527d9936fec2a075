/* Downloading a study's fault set, or the template for a new set. */
#include "server/console/frame.h"
#include "study/items/set_zip.h"

static Response *
download(const char *file_name, const Spool *spool, GError **error)
{
	GBytes *content = spool_content(spool, error);

	return content != NULL ? response_download(file_name, content) : NULL;
}

/* GET /admin/studies/:study/set.zip */
Response *
set_get(Request *request, GError **error)
{
	g_autoptr(Spool) spool = spool_new(error);

	if (spool == NULL || !set_zip_study(request->db, request->study, spool->fd, error))
		return NULL;

	g_autofree char *file_name = study_file_name(request->study, "set.zip");
	return download(file_name, spool, error);
}

/* GET /admin/template.zip */
Response *
template_get(G_GNUC_UNUSED Request *request, GError **error)
{
	g_autoptr(Spool) spool = spool_new(error);

	return spool != NULL && set_zip_template(spool->fd, error) ? download("template-set.zip", spool, error)
	                                                           : NULL;
}
