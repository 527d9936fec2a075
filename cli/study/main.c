/* flinch-study: the commands that need the database. `flinch` hands them over. */
#include "cli/study/store.h"
#include "cli/subcommands.h"

#include <sodium.h>

static const Subcommand COMMANDS[] = {
	{ "serve", .main = serve_main },
	{ "user", .main = user_main },
	{ "import", .main = import_main },
	{ "open", .main = open_main },
	{ "pause", .main = pause_main },
	{ "close", .main = close_main },
	{ "list", .main = list_main },
	{ "export", .main = export_main },
	{ "simulate", .main = simulate_main },
	{ "backup", .main = backup_main },
	{ "restore", .main = restore_main },
	{ "programs", .main = programs_main },
	{ NULL },
};

int
main(int argc, char **argv)
{
	if (sodium_init() < 0)
		return 1;
	return subcommand_run(&(CommandList){ .words = "flinch", .entries = COMMANDS }, argc, argv);
}
