#include "study/export.h"
#include "cli/store.h"

#include <stdio.h>

bool
export_main(int argc, char **argv, GError **error)
{
	g_autofree char *folder = NULL;
	const GOptionEntry options[] = {
		{ "out", 0, 0, G_OPTION_ARG_FILENAME, &folder, "The folder to write to", "DIR" },
		{ NULL },
	};
	const CommandSyntax syntax = {
		"NAME",
		"Writes a study's ratings, statistics and report to a folder. The study may go on meanwhile.",
		"flinch export spring --out results",
		options,
		STORE_OPTIONS,
	};

	if (!command_parse(&syntax, argc, argv, error))
		return false;
	if (folder == NULL)
		return error_set(error, ERROR_USAGE, "Name the folder to write to, as in: %s", syntax.example);

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Study) study = store != NULL ? study_find(store->db, argv[1], error) : NULL;
	g_autoptr(Outputs) data = study != NULL ? export_data(store->db, study, error) : NULL;

	/* The data first: a study past the limits of the analysis must still give up its ratings. */
	if (data == NULL || !outputs_write(data, folder, error))
		return false;

	g_autoptr(Outputs) results = export_results(store->db, study, data, NULL, error);
	if (results == NULL || !outputs_write(results, folder, error)) {
		g_prefix_error(error, "The ratings are in %s, but their analysis is not: ", folder);
		return false;
	}
	printf("Wrote the study \"%s\" to %s. Begin with report.html.\n", study->name, folder);
	return true;
}
