#include "study/import.h"
#include "cli/store.h"
#include "study/lifecycle.h"

#include <stdio.h>

bool
import_main(int argc, char **argv, GError **error)
{
	g_autofree char *name = NULL;
	gboolean open = false;
	const GOptionEntry options[] = {
		{ "study", 0, 0, G_OPTION_ARG_STRING, &name,
		  "The new study's name, which participants see in its link", "NAME" },
		{ "open", 0, 0, G_OPTION_ARG_NONE, &open, "Let participants in at once" },
		{ NULL },
	};
	const CommandSyntax syntax = {
		"SET",
		"Makes a study from a fault set, a folder or a zip. Either all of it is imported, or nothing.",
		"flinch import faults.zip --study spring --open",
		options,
		STORE_OPTIONS,
	};

	if (!command_parse(&syntax, argc, argv, error))
		return false;
	if (name == NULL)
		return error_set(error, ERROR_USAGE, "Name the study, as in: %s", syntax.example);

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Transaction) transaction = store != NULL ? db_begin(store->db, error) : NULL;
	int id = transaction != NULL ? study_import(store->db, argv[1], name, error) : 0;
	if (id == 0 || (open && !study_open(store->db, id, error)))
		return false;

	g_autoptr(Study) study = study_lock(store->db, id, error);
	if (study == NULL || !db_commit(transaction, error))
		return false;

	printf("Imported %u item%s as the study \"%s\". ", study->pool->count, study->pool->count == 1 ? "" : "s",
	       study->name);
	if (open)
		printf("It is open at /s/%s.\n", study->name);
	else
		printf("\"flinch open %s\" lets participants in.\n", study->name);
	return true;
}
