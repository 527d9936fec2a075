/* The Settings and Texts pages. */
#include "server/console/settings_form.h"
#include "study/amendment.h"
#include "study/configure.h"

typedef struct {
	const char *title;
	const char *tab;
} Page;

static const Page SETTINGS = { "Settings", "settings" };
static const Page TEXTS = { "Texts", "texts" };

static cJSON *
page_context(Request *request, const Page *page, const Form *form, const char *stamp)
{
	cJSON *context = console_context(request, page->title, page->tab);

	cJSON_AddItemReferenceToObject(context, "groups", form->groups);
	cJSON_AddItemReferenceToObject(context, "faulty", form->faulty);
	cJSON_AddStringToObject(context, "stamp", stamp);
	cJSON_AddNumberToObject(context, "consent_version", request->study->consent_version);
	cJSON_AddArrayToObject(context, "earlier");
	return context;
}

static Response *
show(Request *request, const Page *page, GError **error)
{
	g_autoptr(Form) form = form_read(request, page->tab, error);
	if (form == NULL)
		return NULL;

	bool is_preview = request->method == METHOD_POST;
	g_autoptr(cJSON) context =
	    page_context(request, page, form, is_preview ? form_text(request, "stamp") : form->stamp);

	if (is_preview)
		cJSON_ReplaceItemInObject(context, "notice",
		                          cJSON_CreateString("This is a preview. Nothing is saved yet."));
	else if (page == &TEXTS &&
	         !cJSON_ReplaceItemInObject(context, "earlier",
	                                    amendment_earlier_texts(request->db, request->study, error)))
		return NULL;
	return console_page(request, "form.html", context);
}

static bool
is_outdated(const Request *request, const Form *form)
{
	const char *stamp = request_field(request, "stamp");

	return stamp != NULL && !g_str_equal(stamp, form->stamp) && form->changes->child != NULL;
}

static bool
commit_form(Request *request, const Form *form, GError **error)
{
	if (is_outdated(request, form))
		return error_set(
		    error, ERROR_CONFLICT,
		    "Nothing was saved, because this page was changed elsewhere after you loaded it; the log says "
		    "how. Saving again replaces that change with what stands here.");
	if (form->faulty->child != NULL)
		return error_set(error, ERROR_INVALID, "Nothing was saved. Please mend the following.");

	g_autoptr(Transaction) transaction = db_begin(request->db, error);
	return transaction != NULL && study_configure(request->db, request->study->id, form->changes, error) &&
	       db_commit(transaction, error);
}

static Response *
save(Request *request, const Page *page, GError **error)
{
	g_autoptr(Form) form = form_read(request, page->tab, error);
	g_autofree char *path = g_strconcat("/", page->tab, NULL);

	if (form == NULL)
		return NULL;
	if (commit_form(request, form, error))
		return console_redirect(request, path,
		                        form->changes->child != NULL ? "Saved." : "Nothing was changed.");

	g_autoptr(cJSON) context = page_context(request, page, form, form->stamp);
	return console_refusal(request, "form.html", context, error);
}

/* GET /admin/studies/:study/settings */
Response *
settings_get(Request *request, GError **error)
{
	return show(request, &SETTINGS, error);
}

/* POST /admin/studies/:study/settings */
Response *
settings_post(Request *request, GError **error)
{
	return save(request, &SETTINGS, error);
}

/* GET /admin/studies/:study/texts */
Response *
texts_get(Request *request, GError **error)
{
	return show(request, &TEXTS, error);
}

/* POST /admin/studies/:study/texts */
Response *
texts_post(Request *request, GError **error)
{
	return request_field(request, "preview") != NULL ? show(request, &TEXTS, error)
	                                                 : save(request, &TEXTS, error);
}
