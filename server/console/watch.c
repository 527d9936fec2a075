/* The Watch page: a study's progress while it runs. */
#include "study/results/watch.h"
#include "base/json_path.h"
#include "server/console/frame.h"

#include <math.h>

/* Gives each bin what its bar needs: `tallest`, and `is_range` for its label. */
static void
prepare_bars(cJSON *bins, const char *count)
{
	double tallest = 1;
	cJSON *bin;

	cJSON_ArrayForEach(bin, bins)
		tallest = fmax(tallest, json_number_at(bin, count));
	cJSON_ArrayForEach(bin, bins) {
		cJSON_AddNumberToObject(bin, "tallest", tallest);
		cJSON_AddBoolToObject(bin, "is_range", json_number_at(bin, "to") > json_number_at(bin, "from"));
	}
}

/* GET /admin/studies/:study/watch */
Response *
watch_get(Request *request, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, "Watch", "watch");
	cJSON *figures = watch_figures(request->db, request->study, error);
	cJSON *item;

	if (!context_add(context, "figures", figures))
		return NULL;
	prepare_bars(json_at(figures, "drop_outs"), "raters");
	prepare_bars(json_at(figures, "coverage.bins"), "items");
	cJSON_ArrayForEach(item, json_at(figures, "coverage.thinnest")) {
		g_autofree char *part = g_uri_escape_string(json_text(item, "item"), NULL, false);

		cJSON_AddStringToObject(item, "in_address", part);
	}
	return console_page(request, "watch.html", context);
}
