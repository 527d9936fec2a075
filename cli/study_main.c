/* flinch-study: the commands that need the database. `flinch` hands them over. */
#include "cli/store.h"

#include <sodium.h>
#include <stdio.h>

static const struct {
	const char *name;
	CommandMain *main;
} COMMANDS[] = {
	{ "serve", serve_main }, { "user", user_main },     { "import", import_main },
	{ "open", open_main },   { "pause", pause_main },   { "close", close_main },
	{ "list", list_main },   { "export", export_main }, { "simulate", simulate_main },
};

int
main(int argc, char **argv)
{
	if (sodium_init() < 0)
		return 1;
	for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(COMMANDS); i++) {
		if (g_str_equal(argv[1], COMMANDS[i].name))
			return command_run(COMMANDS[i].main, argc - 1, argv + 1);
	}
	fputs("This program is a part of flinch. See \"flinch --help\".\n", stderr);
	return 2;
}
