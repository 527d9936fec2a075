/* flinch lab coverage: what users execute that no test does. */
#include "cli/lab/commands.h"
#include "cli/lab/output.h"
#include "lab/suites/coverage/coverage_result.h"

static const CommandSyntax SYNTAX = {
	.operands = "TESTS [USE]",
	.summary =
	    "Compares the lines that tests execute with those that users do. Each is an lcov file or a folder of them.\n"
	    "For a series, give one table instead, with the columns version, tests and use.",
	.example = "flinch lab coverage tests.info production/ --out coverage",
	.shared_options = OUTPUT_OPTIONS,
};

bool
coverage_main(int argc, char **argv, GError **error)
{
	if (!command_parse(&SYNTAX, argc, argv, error))
		return false;
	if (argv[2] == NULL && (g_file_test(argv[1], G_FILE_TEST_IS_DIR) || g_str_has_suffix(argv[1], ".info") ||
	                        g_str_has_suffix(argv[1], ".lcov")))
		return error_set(error, ERROR_USAGE, "USE is missing, as in: %s", SYNTAX.example);

	g_autoptr(Result) result = argv[2] != NULL ? coverage_result_of_version(argv[1], argv[2], error)
	                                           : coverage_result_of_series(argv[1], error);
	return result != NULL && output_result(result, error);
}
