/* A study's raters, and their exclusion. */
#include "server/console/exclusion_page.h"
#include "study/raters/roster.h"

static bool
add_raters(cJSON *context, const Request *request, int first, GError **error)
{
	cJSON *flagged = NULL;
	bool is_read = context_add(context, "rows",
	                           roster_read(request->db, request->study, first, PAGE_LENGTH, &flagged, error));

	context_add(context, "flagged", flagged);
	return is_read && context_add(context, "counts", roster_count(request->db, request->study, error));
}

static const ExclusionPage RATERS = {
	.title = "Raters",
	.tab = "raters",
	.noun = "rater",
	.add_rows = add_raters,
	.exclude = roster_exclude,
	.include = roster_include,
	.excluded_notice = "The rater is excluded, and the report says so.",
	.included_notice = "The rater's ratings count again.",
};

/* GET /admin/studies/:study/raters */
Response *
raters_get(Request *request, GError **error)
{
	return exclusion_page_show(&RATERS, request, error);
}

/* POST /admin/studies/:study/raters/exclude */
Response *
exclude_post(Request *request, GError **error)
{
	return exclusion_page_exclude(&RATERS, request, error);
}

/* POST /admin/studies/:study/raters/include */
Response *
include_post(Request *request, GError **error)
{
	return exclusion_page_include(&RATERS, request, error);
}
