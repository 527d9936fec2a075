/* The responses to a study's developer survey, and their exclusion. */
#include "study/survey/survey.h"

#include "server/console/exclusion_page.h"

static bool
add_responses(cJSON *context, const Request *request, int first, GError **error)
{
	cJSON_AddBoolToObject(context, "is_open", survey_is_open(request->study));
	return context_add(context, "counts", survey_count(request->db, request->study, error)) &&
	       context_add(context, "rows", survey_list(request->db, request->study, first, PAGE_LENGTH, error));
}

static const ExclusionPage RESPONSES = {
	.title = "Developer survey",
	.tab = "survey",
	.noun = "response",
	.add_rows = add_responses,
	.exclude = survey_exclude,
	.include = survey_include,
	.excluded_notice = "The response is excluded, and the report says so.",
	.included_notice = "The response counts again.",
};

/* GET /admin/studies/:study/survey */
Response *
responses_get(Request *request, GError **error)
{
	return exclusion_page_show(&RESPONSES, request, error);
}

/* POST /admin/studies/:study/survey/exclude */
Response *
response_exclude_post(Request *request, GError **error)
{
	return exclusion_page_exclude(&RESPONSES, request, error);
}

/* POST /admin/studies/:study/survey/include */
Response *
response_include_post(Request *request, GError **error)
{
	return exclusion_page_include(&RESPONSES, request, error);
}
