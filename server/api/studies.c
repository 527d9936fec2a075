#include "server/api/api.h"

/* GET /api/v1/studies */
Response *
api_studies_get(Request *request, GError **error)
{
	g_autoptr(cJSON) studies = member_studies(request->db, request->account, error);

	return studies != NULL ? response_json(200, studies) : NULL;
}
