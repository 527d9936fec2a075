#include "cli/lab/commands.h"
#include "cli/lab/output.h"
#include "lab/oracles/evaluation/evaluation.h"

static struct {
	char *save;
	char **also, **mutants;
} options;

static const GOptionEntry OPTIONS[] = {
	{ "save", 0, 0, G_OPTION_ARG_FILENAME, &options.save, "Where the comparator goes", "FILE" },
	{ "also", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.also,
	  "More pairs, as of another application. May be repeated", "PAIRS" },
	{ "mutants", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.mutants,
	  "Add the faults of a set that \"flinch lab build\" made. May be repeated", "SET" },
	{ NULL },
};

static const CommandSyntax SYNTAX = {
	"PAIRS",
	"Trains the learned comparator on labelled pairs of pages, and saves it for --oracle learned:FILE.\n"
	"PAIRS is a table with the columns expected, actual and label, or a fault set's folder.",
	"flinch lab learn wiki/pairs.csv --also forum/pairs.csv --mutants shop-set --save shop.json",
	OPTIONS,
	OUTPUT_OPTIONS,
};

bool
learn_main(int argc, char **argv, GError **error)
{
	if (!command_parse(&SYNTAX, argc, argv, error))
		return false;
	if (options.save == NULL)
		return error_set(error, ERROR_USAGE, "Name the comparator's file, as in --save shop.json.");

	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add(builder, argv[1]);
	if (options.also != NULL)
		g_strv_builder_addv(builder, (const char **)options.also);

	g_auto(GStrv) pairs = g_strv_builder_end(builder);
	g_autoptr(Result) result = evaluation_learn(pairs, options.mutants, options.save, error);
	return result != NULL && output_result(result, error);
}
