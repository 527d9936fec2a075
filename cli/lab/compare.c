#include "base/render/template.h"
#include "cli/lab/commands.h"
#include "cli/lab/output.h"
#include "lab/oracles/oracle/runs.h"

#include <stdio.h>

#define STATUS_DIFFERENT 1
#define STATUS_TROUBLE 2

static struct {
	char *oracle;
	char **clean;
} options;

static const GOptionEntry OPTIONS[] = {
	{ "oracle", 0, 0, G_OPTION_ARG_FILENAME, &options.oracle,
	  "What counts as a difference (default \"" ORACLE_DEFAULT "\")", "NAME" },
	{ "clean", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.clean,
	  "Another run of the unchanged application; what varies from EXPECTED is masked. May be repeated",
	  "RUN" },
	{ NULL },
};

static const CommandSyntax SYNTAX = {
	"EXPECTED ACTUAL",
	"Compares two pages or two replay folders, and shows what differs.\n"
	"Exits with 0 if they are the same, 1 if they differ and 2 for trouble.\n\n"
	"Oracles: document, document-base, content, tags, tag-names, tag-names+attributes, forms,\n"
	"unordered-links, file-list, and learned:FILE. To overlook something, add -ws, -dates, -closing,\n"
	"-style, -layout, -select or -hidden. Join oracles with \"or\" and \"and\".",
	"flinch lab compare before after --clean before-again --oracle \"content-ws or forms\"",
	OPTIONS,
	OUTPUT_JSON_OPTION,
};

bool
compare_main(int argc, char **argv, GError **error)
{
	command_set_statuses(0, STATUS_TROUBLE);
	if (!command_parse(&SYNTAX, argc, argv, error))
		return false;

	g_autoptr(Oracle) oracle = oracle_parse(options.oracle, error);
	g_autoptr(Mask) mask = options.clean != NULL ? mask_new() : NULL;
	if (oracle == NULL)
		return false;
	for (char **clean = options.clean; clean != NULL && *clean != NULL; clean++)
		if (!runs_learn_mask(mask, argv[1], *clean, error))
			return false;

	cJSON *json = runs_compare(oracle, mask, argv[1], argv[2], error);
	if (json == NULL)
		return false;

	g_autoptr(Result) result = result_new("compare", "A comparison", json);
	command_set_statuses(json_is_true(json, "same") ? 0 : STATUS_DIFFERENT, STATUS_TROUBLE);
	if (output_is_json())
		return output_result(result, error);

	/* Unlike prose, the lines of a difference are not wrapped. */
	g_autoptr(GString) text = template_render("lab/compare.txt", json);
	fputs(text->str, stdout);
	return true;
}
