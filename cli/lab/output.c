#include "cli/lab/output.h"

#include <stdio.h>

static gboolean json;
static char *out;

#define JSON_ENTRY "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the result as JSON"

const GOptionEntry OUTPUT_OPTIONS[] = {
	{ JSON_ENTRY },
	{ "out", 0, 0, G_OPTION_ARG_FILENAME, &out,
	  "Write a page, its charts and tables into this folder, or the page alone into a .html file", "PATH" },
	{ 0 },
};

const GOptionEntry OUTPUT_JSON_OPTION[] = { { JSON_ENTRY }, { 0 } };

const char *
output_path(void)
{
	return out;
}

bool
output_is_json(void)
{
	return json;
}

bool
output_result(const Result *result, GError **error)
{
	g_autofree char *page = out != NULL ? result_write(result, out, error) : NULL;

	if (out != NULL && page == NULL)
		return false;

	g_autoptr(GBytes) text = json ? result_json(result) : result_text(result);
	fwrite(g_bytes_get_data(text, NULL), 1, g_bytes_get_size(text), stdout);
	if (page != NULL && fflush(stdout) == 0)
		fprintf(stderr, "Wrote %s\n", page);
	return true;
}
