#include "study/results/watch.h"
#include "base/tree.h"
#include "server/console/frame.h"

#include <math.h>

/* Gives each bin what its bar needs: `tallest`, and `is_range` for its label. */
static void
prepare_bars(cJSON *bins, const char *count)
{
	double tallest = 1;
	cJSON *bin;

	cJSON_ArrayForEach(bin, bins)
		tallest = fmax(tallest, tree_number(bin, count));
	cJSON_ArrayForEach(bin, bins) {
		cJSON_AddNumberToObject(bin, "tallest", tallest);
		cJSON_AddBoolToObject(bin, "is_range", tree_number(bin, "to") > tree_number(bin, "from"));
	}
}

/* GET /admin/studies/:study/watch */
Response *
watch_get(Request *request, GError **error)
{
	g_autoptr(cJSON) context = console_context(request, "Watch", "watch");
	cJSON *figures = watch_figures(request->db, request->study, error);
	cJSON *thin;

	if (!context_add(context, "figures", figures))
		return NULL;
	prepare_bars(tree_at(figures, "drop_outs"), "raters");
	prepare_bars(tree_at(figures, "coverage.bins"), "items");
	cJSON_ArrayForEach(thin, tree_at(figures, "coverage.thinnest")) {
		g_autofree char *part = g_uri_escape_string(json_text(thin, "item"), NULL, false);

		cJSON_AddStringToObject(thin, "in_address", part);
	}
	return console_page(request, "watch.html", context);
}
