#include "lab/faults/capture/browser.h"

#include "base/embedded.h"
#include "base/json_path.h"
#include "lab/faults/capture/devtools.h"

enum {
	MOST_REQUESTS = 2000
}; /* for one page */

struct Browser {
	const App *app;
	DevTools *tools;
	char *frame; /* the tab's own */

	/* Of the screenshot that is being taken. */
	Client *client;
	const Reply *page;
	guint requests;
	bool has_served_page;
	bool has_loaded;
};

Browser *
browser_new(const App *app)
{
	Browser *browser = g_new0(Browser, 1);

	browser->app = app;
	return browser;
}

void
browser_free(Browser *browser)
{
	g_clear_pointer(&browser->tools, devtools_free);
	g_free(browser->frame);
	g_free(browser);
}

static cJSON *
object_with(const char *name, const char *text)
{
	cJSON *object = cJSON_CreateObject();

	cJSON_AddStringToObject(object, name, text);
	return object;
}

static void
refuse(const Browser *browser, const char *request, const char *reason)
{
	cJSON *params = object_with("requestId", request);

	cJSON_AddStringToObject(params, "errorReason", reason);
	devtools_send(browser->tools, "Fetch.failRequest", params);
}

static void
serve(const Browser *browser, const char *request, const Reply *reply)
{
	if (reply->status == 0) {
		refuse(browser, request, reply->is_late ? "TimedOut" : "ConnectionClosed");
		return;
	}

	g_autofree char *body =
	    g_base64_encode(g_bytes_get_data(reply->body, NULL), g_bytes_get_size(reply->body));
	g_autofree char *type = g_str_to_ascii(*reply->type != '\0' ? reply->type : "text/html", "C");
	cJSON *params = object_with("requestId", request);
	cJSON *header = json_append_object(cJSON_AddArrayToObject(params, "responseHeaders"));

	cJSON_AddStringToObject(header, "name", "Content-Type");
	cJSON_AddStringToObject(header, "value", type);
	cJSON_AddNumberToObject(params, "responseCode", reply->status);
	cJSON_AddStringToObject(params, "responsePhrase", "Replayed");
	cJSON_AddStringToObject(params, "body", body);
	devtools_send(browser->tools, "Fetch.fulfillRequest", params);
}

/* The page may fetch from the subject, but may neither post nor navigate away. */
static void
answer(Browser *browser, const cJSON *paused)
{
	const char *request = json_text_at(paused, "requestId");
	bool is_page = g_str_equal(json_text_at(paused, "resourceType"), "Document") &&
	               g_strcmp0(json_text(paused, "frameId"), browser->frame) == 0;

	if (browser->page == NULL || (is_page && browser->has_served_page) ||
	    browser->requests++ > MOST_REQUESTS) {
		refuse(browser, request, "Aborted");
		return;
	}
	if (is_page) {
		browser->has_served_page = true;
		serve(browser, request, browser->page);
		return;
	}

	g_autofree char *target = client_resolve(browser->client, "/", json_text_at(paused, "request.url"));
	if (target == NULL || !g_str_equal(json_text_at(paused, "request.method"), "GET")) {
		refuse(browser, request, "BlockedByClient");
		return;
	}

	g_autoptr(Reply) reply = client_send(browser->client, &(Step){ "GET", target }, browser->page->target);
	serve(browser, request, reply);
}

static void
listen_to_tab(const char *event, const cJSON *params, void *data)
{
	Browser *browser = data;

	if (g_str_equal(event, "Fetch.requestPaused"))
		answer(browser, params);
	else if (g_str_equal(event, "Page.javascriptDialogOpening"))
		devtools_send(browser->tools, "Page.handleJavaScriptDialog", cJSON_Parse("{\"accept\": true}"));
	else if (g_str_equal(event, "Page.frameStoppedLoading") &&
	         g_strcmp0(json_text(params, "frameId"), browser->frame) == 0)
		browser->has_loaded = browser->has_served_page;
}

static bool
start_browser(Browser *browser, GError **error)
{
	static const char *const SETUP[][2] = {
		{ "Page.enable", "{}" },
		{ "Fetch.enable", "{}" },
		{ "Network.enable", "{\"maxTotalBufferSize\": 0, \"maxResourceBufferSize\": 0}" },
		{ "Network.setCacheDisabled", "{\"cacheDisabled\": true}" },
		{ "Emulation.setDeviceMetricsOverride",
		  "{\"width\": " G_STRINGIFY(SCREENSHOT_WIDTH) ", \"height\": " G_STRINGIFY(
		      SCREENSHOT_LEAST_HEIGHT) ", \"deviceScaleFactor\": 1, \"mobile\": false}" },
	};

	if ((browser->tools = devtools_start(browser->app->scratch, listen_to_tab, browser, error)) == NULL)
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(SETUP); i++) {
		if (!devtools_do(browser->tools, SETUP[i][0], SETUP[i][1], error))
			return false;
	}

	g_autoptr(cJSON) frames = devtools_call(browser->tools, "Page.getFrameTree", NULL, error);
	g_free(browser->frame);
	browser->frame = g_strdup(json_text_at(frames, "frameTree.frame.id"));
	return frames != NULL;
}

/* What one page stored in the browser must not show on the next. */
static bool
load_page(Browser *browser, GError **error)
{
	const char *address = browser->app->subject->address;
	g_autofree char *url = g_strconcat(address, browser->page->target, NULL);
	cJSON *storage = object_with("origin", address);

	cJSON_AddStringToObject(storage, "storageTypes", "cookies,local_storage,indexeddb,service_workers");
	devtools_send(browser->tools, "Storage.clearDataForOrigin", storage);

	g_autoptr(cJSON) outcome = devtools_call(browser->tools, "Page.navigate", object_with("url", url), error);
	if (outcome == NULL || !devtools_wait(browser->tools, &browser->has_loaded, error))
		return false;
	if (!g_str_equal(json_text_at(outcome, "errorText"), "net::ERR_ABORTED"))
		return true;

	/* After a download, or a reply with no content, the tab would still show the previous page. */
	browser->has_loaded = false;
	return devtools_do(browser->tools, "Page.navigate", "{\"url\": \"about:blank\"}", error) &&
	       devtools_wait(browser->tools, &browser->has_loaded, error);
}

static char *
typing_as_json(const Action *action)
{
	g_autoptr(cJSON) typing = cJSON_CreateObject();
	const PageNode *form = action != NULL && action->forms->len > 0 ? action->forms->pdata[0] : NULL;
	cJSON *fields = cJSON_AddArrayToObject(typing, "fields");
	int forms_before = 0;

	for (const PageNode *node = form; node != NULL && node-- > action->page->nodes;)
		forms_before += g_str_equal(node->name, "form");
	cJSON_AddNumberToObject(typing, "form", form != NULL ? forms_before : -1);
	for (guint i = 0; form != NULL && i < action->sent->len; i++) {
		const Field *field = action->sent->pdata[i];
		g_autofree char *name = g_utf8_make_valid(field->name, -1);
		g_autofree char *value = g_utf8_make_valid(field->value, -1);

		cJSON_AddItemToArray(fields, cJSON_CreateStringArray((const char *[]){ name, value }, 2));
	}
	return cJSON_PrintUnformatted(typing);
}

static bool
prepare_page(Browser *browser, const Action *action, GError **error)
{
	g_autofree char *typing = typing_as_json(action);
	g_autofree char *call = g_strdup_printf("(%s)(%s)", embedded_text("templates/lab/settle.js"), typing);
	cJSON *params = object_with("expression", call);

	cJSON_AddTrueToObject(params, "awaitPromise");

	g_autoptr(cJSON) outcome = devtools_call(browser->tools, "Runtime.evaluate", params, error);
	return outcome != NULL;
}

static GBytes *
take_screenshot(Browser *browser, GError **error)
{
	g_autoptr(cJSON) layout = devtools_call(browser->tools, "Page.getLayoutMetrics", NULL, error);
	if (layout == NULL)
		return NULL;

	int height = CLAMP(json_number_at(layout, "cssContentSize.height"), SCREENSHOT_LEAST_HEIGHT,
	                   SCREENSHOT_MOST_HEIGHT);
	cJSON *params = cJSON_CreateObject();
	cJSON *clip = cJSON_AddObjectToObject(params, "clip");

	cJSON_AddBoolToObject(params, "captureBeyondViewport", height > SCREENSHOT_LEAST_HEIGHT);
	cJSON_AddNumberToObject(clip, "x", 0);
	cJSON_AddNumberToObject(clip, "y", 0);
	cJSON_AddNumberToObject(clip, "width", SCREENSHOT_WIDTH);
	cJSON_AddNumberToObject(clip, "height", height);
	cJSON_AddNumberToObject(clip, "scale", 1);

	g_autoptr(cJSON) screenshot = devtools_call(browser->tools, "Page.captureScreenshot", params, error);
	if (screenshot == NULL)
		return NULL;

	size_t size;
	guchar *png = g_base64_decode(json_text_at(screenshot, "data"), &size);
	return g_bytes_new_take(png, size);
}

GBytes *
browser_screenshot(Browser *browser, Client *client, const Reply *page, const Action *action, GError **error)
{
	if (browser->tools == NULL && !start_browser(browser, error))
		return NULL;

	*browser = (Browser){ browser->app, browser->tools, browser->frame, client, page };
	client_set_deadline(client, g_get_monotonic_time() + browser->app->subject->time_limit * G_USEC_PER_SEC);

	GBytes *png = load_page(browser, error) && prepare_page(browser, action, error)
	                  ? take_screenshot(browser, error)
	                  : NULL;
	browser->page = NULL;
	if (png == NULL)
		g_clear_pointer(&browser->tools, devtools_free);
	return png;
}
