/*
 * The `flinch` program. It runs `analyze` itself and hands the other commands to flinch-study, because
 * loading the libraries that those need takes longer than a whole analysis.
 */
#include "cli/command.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool
hand_over(G_GNUC_UNUSED int argc, char **argv, GError **error)
{
	g_autofree char *program = command_sibling("flinch-study");

	argv[-1] = program; /* our own argv[0] */
	execv(program, argv - 1);
	return error_set(error, ERROR_INTERNAL, "%s could not be run: %s.", program, g_strerror(errno));
}

static const struct {
	const char *name;
	const char *summary;
	CommandMain *main;
} COMMANDS[] = {
	{ "serve", "Serve the studies to participants", hand_over },
	{ "import", "Make a study from a fault set", hand_over },
	{ "open", "Let participants into a study", hand_over },
	{ "pause", "Ask newcomers to a study to try again later", hand_over },
	{ "close", "Let no more participants into a study", hand_over },
	{ "list", "Show the studies and how far they are", hand_over },
	{ "export", "Write a study's ratings and statistics to a folder", hand_over },
	{ "simulate", "Rehearse a study with simulated raters, in a copy of it", hand_over },
	{ "analyze", "Compute the statistics of a table of ratings", analyze_main },
	{ "user", "Add a researcher, or reset a lost password", hand_over },
};

static void
print_usage(FILE *out)
{
	fputs("Flinch runs human studies of fault severity.\n\nUsage: flinch COMMAND [OPTION...]\n\n", out);
	for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
		fprintf(out, "  %-10s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
	fputs("\n\"flinch COMMAND --help\" explains a command, and \"flinch --version\" prints the version.\n",
	      out);
}

/* --data and --database may stand before the command. Moves the command ahead of them. */
static void
move_command_first(int argc, char **argv)
{
	int at = 1;

	while (at < argc && g_str_has_prefix(argv[at], "--data"))
		at += strchr(argv[at], '=') != NULL ? 1 : 2;
	if (at < argc) {
		char *command = argv[at];

		memmove(argv + 2, argv + 1, (at - 1) * sizeof *argv);
		argv[1] = command;
	}
}

int
main(int argc, char **argv)
{
	if (argc < 2) {
		print_usage(stderr);
		return 2;
	}
	if (g_strv_contains((const char *[]){ "--help", "-h", "help", NULL }, argv[1])) {
		print_usage(stdout);
		return 0;
	}
	if (g_str_equal(argv[1], "--version")) {
		puts("flinch " FLINCH_VERSION);
		return 0;
	}
	move_command_first(argc, argv);
	for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
		if (g_str_equal(argv[1], COMMANDS[i].name))
			return command_run(COMMANDS[i].main, argc - 1, argv + 1);
	}
	fprintf(stderr, "flinch: there is no command \"%s\".\n\n", argv[1]);
	print_usage(stderr);
	return 2;
}
