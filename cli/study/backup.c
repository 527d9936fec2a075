/* flinch backup and flinch restore. */
#include "db/backup/backup.h"

#include "cli/study/store.h"

#include <stdio.h>

static bool
check_target(const char *path, bool may_replace, GError **error)
{
	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return true;
	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
		return error_set(error, ERROR_INVALID, "%s is not a plain file. Name the file to write.", path);
	return may_replace ||
	       error_set(error, ERROR_CONFLICT, "%s exists. Choose another name, or add --replace.", path);
}

bool
backup_main(int argc, char **argv, GError **error)
{
	gboolean may_replace = false;
	const GOptionEntry options[] = {
		{ "replace", 0, 0, G_OPTION_ARG_NONE, &may_replace, "Replace FILE, once the new backup is complete" },
		{ NULL },
	};
	const CommandSyntax syntax = {
		"FILE",
		"Writes all studies, screenshots, answers and accounts to one file. Studies may go on meanwhile.\n"
		"The file holds e-mail addresses and password hashes, so only you can read it.",
		"flinch backup monday.flinch",
		options,
		STORE_OPTIONS,
	};

	if (!command_parse(&syntax, argc, argv, error) || !check_target(argv[1], may_replace, error))
		return false;

	g_autoptr(Store) store = store_open_unmigrated(error);
	Contents saved;
	if (store == NULL || !backup_save(store->address, argv[1], &saved, error))
		return false;

	g_autofree char *description = contents_describe(&saved);
	printf("Saved %s to %s.\n", description, argv[1]);
	return true;
}

bool
restore_main(int argc, char **argv, GError **error)
{
	gboolean may_replace = false;
	const GOptionEntry options[] = {
		{ "replace", 0, 0, G_OPTION_ARG_NONE, &may_replace,
		  "Delete the studies and accounts that are there" },
		{ NULL },
	};
	const CommandSyntax syntax = {
		"FILE",
		"Brings back all that \"flinch backup\" saved, or changes nothing. Stop the server first.",
		"flinch restore monday.flinch",
		options,
		STORE_OPTIONS,
	};

	if (!command_parse(&syntax, argc, argv, error))
		return false;

	g_autoptr(Backup) backup = backup_open(argv[1], error);
	g_autoptr(Store) store = backup != NULL ? store_open(error) : NULL;
	if (store == NULL)
		return false;

	g_autoptr(GPtrArray) left_out = g_ptr_array_new();
	Restore restore = { may_replace, .own_connections = store->supervisor != NULL ? 2 : 1,
		                .left_out = left_out };
	if (!backup_restore(store->address, backup, &restore, error))
		return false;

	g_autofree char *description = contents_describe(&restore.restored);
	for (guint i = 0; i < left_out->len; i++)
		fprintf(stderr, "The table \"%s\" is not Flinch's, and was left out.\n", (char *)left_out->pdata[i]);
	printf("Restored %s, as of %s.\n", description, json_text(backup->manifest, "made_at"));
	return true;
}
