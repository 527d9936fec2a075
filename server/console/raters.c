/* A study's raters, and their exclusion. */
#include "analysis/report/tree.h"
#include "server/console/frame.h"
#include "study/roster.h"

#define PAGE_LENGTH 100

/* The number that begins the page on which this rater stands. */
static int
page_of(int number)
{
	return (MAX(number, 1) - 1) / PAGE_LENGTH * PAGE_LENGTH + 1;
}

static void
add_pages(cJSON *context, int started, int first)
{
	cJSON *pages = cJSON_AddArrayToObject(context, "pages");

	for (int from = 1; started > PAGE_LENGTH && from <= started; from += PAGE_LENGTH) {
		cJSON *page = tree_append(pages, NULL);

		cJSON_AddNumberToObject(page, "from", from);
		cJSON_AddNumberToObject(page, "to", MIN(from + PAGE_LENGTH - 1, started));
		cJSON_AddBoolToObject(page, "is_shown", from == first);
	}
}

/* The page on which that rater stands. If their exclusion was refused, its form is open. */
static cJSON *
raters_context(const Request *request, int number, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, "Raters", "raters");
	cJSON *rater;

	if (!context_add(context, "counts", roster_count(request->db, request->study, error)) ||
	    !context_add(context, "raters",
	                 roster_read(request->db, request->study, page_of(number), PAGE_LENGTH, error)))
		return NULL;
	cJSON_ArrayForEach(rater, json_get(context, "raters"))
		cJSON_AddBoolToObject(rater, "is_refused",
		                      request->method == METHOD_POST && tree_number(rater, "number") == number);
	cJSON_AddStringToObject(context, "typed_reason", form_text(request, "reason"));
	cJSON_AddNumberToObject(context, "longest_reason", LONGEST_REASON);
	add_pages(context, tree_number(context, "counts.started"), page_of(number));
	return g_steal_pointer(&context);
}

static int
number_in(const Request *request, const char *field)
{
	return whole_number(request_field(request, field), G_MAXINT);
}

/* GET /admin/studies/:study/raters */
Response *
raters_get(Request *request, GError **error)
{
	g_autoptr(cJSON) context = raters_context(request, number_in(request, "from"), error);

	return context != NULL ? console_page(request, "raters.html", context) : NULL;
}

static Response *
back_to_rater(const Request *request, int number, const char *notice)
{
	g_autofree char *path = g_strdup_printf("/raters?from=%d#rater-%d", page_of(number), number);

	return console_redirect(request, path, notice);
}

/* POST /admin/studies/:study/raters/exclude */
Response *
exclude_post(Request *request, GError **error)
{
	int number = number_in(request, "rater");
	g_autoptr(Transaction) transaction = db_begin(request->db, error);

	if (transaction != NULL &&
	    roster_exclude(request->db, request->study->id, number, request_field(request, "reason"), error) &&
	    db_commit(transaction, error))
		return back_to_rater(request, number, "The rater is excluded, and the report says so.");
	g_clear_pointer(&transaction, db_end);

	g_autoptr(cJSON) context = raters_context(request, number, NULL);
	return context != NULL ? console_refusal(request, "raters.html", context, error) : NULL;
}

/* POST /admin/studies/:study/raters/include */
Response *
include_post(Request *request, GError **error)
{
	int number = number_in(request, "rater");
	g_autoptr(Transaction) transaction = db_begin(request->db, error);

	if (transaction == NULL || !roster_include(request->db, request->study->id, number, error) ||
	    !db_commit(transaction, error))
		return NULL;
	return back_to_rater(request, number, "The rater's ratings count again.");
}
