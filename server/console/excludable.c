#include "server/console/excludable.h"

#include "base/json_path.h"
#include "study/raters/roster.h"

/* The number that begins the page on which this row stands. */
static int
page_of(int number)
{
	return (MAX(number, 1) - 1) / PAGE_LENGTH * PAGE_LENGTH + 1;
}

static void
add_pages(cJSON *context, int last, int first)
{
	cJSON *pages = cJSON_AddArrayToObject(context, "pages");

	for (int from = 1; last > PAGE_LENGTH && from <= last; from += PAGE_LENGTH) {
		cJSON *page = json_append_object(pages);

		cJSON_AddNumberToObject(page, "from", from);
		cJSON_AddNumberToObject(page, "to", MIN(from + PAGE_LENGTH - 1, last));
		cJSON_AddBoolToObject(page, "is_shown", from == first);
	}
}

/* The page on which that row stands. If its exclusion was refused, its form is open. */
static cJSON *
page_context(const Excludable *kind, const Request *request, int number, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, kind->title, kind->tab);
	cJSON *row;

	if (!kind->add_rows(context, request, page_of(number), error))
		return NULL;
	cJSON_ArrayForEach(row, json_get(context, "rows"))
		cJSON_AddBoolToObject(row, "is_refused",
		                      request->method == METHOD_POST && json_number_at(row, "number") == number);
	cJSON_AddStringToObject(context, "noun", kind->noun);
	cJSON_AddStringToObject(context, "typed_reason", form_text(request, "reason"));
	cJSON_AddNumberToObject(context, "longest_reason", LONGEST_REASON);
	add_pages(context, json_number_at(context, "counts.last_number"), page_of(number));
	return g_steal_pointer(&context);
}

static int
number_in(const Request *request, const char *field)
{
	return whole_number(request_field(request, field), G_MAXINT);
}

Response *
excludable_show(const Excludable *kind, Request *request, GError **error)
{
	g_autoptr(cJSON) context = page_context(kind, request, number_in(request, "from"), error);
	g_autofree char *template = g_strconcat(kind->tab, ".html", NULL);

	return context != NULL ? console_page(request, template, context) : NULL;
}

static Response *
back_to_row(const Excludable *kind, const Request *request, int number, const char *notice)
{
	g_autofree char *path =
	    g_strdup_printf("/%s?from=%d#%s-%d", kind->tab, page_of(number), kind->noun, number);

	return console_redirect(request, path, notice);
}

Response *
excludable_exclude(const Excludable *kind, Request *request, GError **error)
{
	int number = number_in(request, kind->noun);
	g_autoptr(Transaction) transaction = db_begin(request->db, error);

	if (transaction != NULL &&
	    kind->exclude(request->db, request->study->id, number, request_field(request, "reason"), error) &&
	    db_commit(transaction, error))
		return back_to_row(kind, request, number, kind->excluded_notice);
	g_clear_pointer(&transaction, db_end);

	g_autoptr(cJSON) context = page_context(kind, request, number, NULL);
	g_autofree char *template = g_strconcat(kind->tab, ".html", NULL);
	return context != NULL ? console_refusal(request, template, context, error) : NULL;
}

Response *
excludable_include(const Excludable *kind, Request *request, GError **error)
{
	int number = number_in(request, kind->noun);
	g_autoptr(Transaction) transaction = db_begin(request->db, error);

	if (transaction == NULL || !kind->include(request->db, request->study->id, number, error) ||
	    !db_commit(transaction, error))
		return NULL;
	return back_to_row(kind, request, number, kind->included_notice);
}
