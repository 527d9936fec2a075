#include "server/console/exclusion_page.h"

#include "base/json_path.h"
#include "study/raters/roster.h"

/* The number of the first row on the page that holds row `number`. */
static int
first_on_page(int number)
{
	return (MAX(number, 1) - 1) / PAGE_LENGTH * PAGE_LENGTH + 1;
}

static void
add_pages(cJSON *context, int last, int first)
{
	cJSON *pages = cJSON_AddArrayToObject(context, "pages");

	for (int from = 1; last > PAGE_LENGTH && from <= last; from += PAGE_LENGTH) {
		cJSON *link = json_append_object(pages);

		cJSON_AddNumberToObject(link, "from", from);
		cJSON_AddNumberToObject(link, "to", MIN(from + PAGE_LENGTH - 1, last));
		cJSON_AddBoolToObject(link, "is_shown", from == first);
	}
}

/* The page that holds row `number`. After a refused exclusion, that row's form is open. */
static cJSON *
page_context(const ExclusionPage *page, const Request *request, int number, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, page->title, page->tab);
	cJSON *row;

	if (!page->add_rows(context, request, first_on_page(number), error))
		return NULL;
	cJSON_ArrayForEach(row, json_get(context, "rows"))
		cJSON_AddBoolToObject(row, "is_refused",
		                      request->method == METHOD_POST && json_number_at(row, "number") == number);
	cJSON_AddStringToObject(context, "noun", page->noun);
	cJSON_AddStringToObject(context, "typed_reason", form_text(request, "reason"));
	cJSON_AddNumberToObject(context, "longest_reason", LONGEST_REASON);
	add_pages(context, json_number_at(context, "counts.last_number"), first_on_page(number));
	return g_steal_pointer(&context);
}

static int
number_in(const Request *request, const char *field)
{
	return whole_number(request_field(request, field), G_MAXINT);
}

Response *
exclusion_page_show(const ExclusionPage *page, Request *request, GError **error)
{
	g_autoptr(cJSON) context = page_context(page, request, number_in(request, "from"), error);
	g_autofree char *template = g_strconcat(page->tab, ".html", NULL);

	return context != NULL ? console_page(request, template, context) : NULL;
}

static Response *
back_to_row(const ExclusionPage *page, const Request *request, int number, const char *notice)
{
	g_autofree char *path =
	    g_strdup_printf("/%s?from=%d#%s-%d", page->tab, first_on_page(number), page->noun, number);

	return console_redirect(request, path, notice);
}

Response *
exclusion_page_exclude(const ExclusionPage *page, Request *request, GError **error)
{
	int number = number_in(request, page->noun);
	g_autoptr(Transaction) transaction = db_begin(request->db, error);

	if (transaction != NULL &&
	    page->exclude(request->db, request->study->id, number, request_field(request, "reason"), error) &&
	    db_commit(transaction, error))
		return back_to_row(page, request, number, page->excluded_notice);
	g_clear_pointer(&transaction, db_end);

	g_autoptr(cJSON) context = page_context(page, request, number, NULL);
	g_autofree char *template = g_strconcat(page->tab, ".html", NULL);
	return context != NULL ? console_refusal(request, template, context, error) : NULL;
}

Response *
exclusion_page_include(const ExclusionPage *page, Request *request, GError **error)
{
	int number = number_in(request, page->noun);
	g_autoptr(Transaction) transaction = db_begin(request->db, error);

	if (transaction == NULL || !page->include(request->db, request->study->id, number, error) ||
	    !db_commit(transaction, error))
		return NULL;
	return back_to_row(page, request, number, page->included_notice);
}
