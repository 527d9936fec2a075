#include "cli/subcommands.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static void
print_usage(const CommandList *list, FILE *out)
{
	if (list->about == NULL) {
		fprintf(out, "This program is a part of flinch. See \"%s --help\".\n", list->words);
		return;
	}
	fprintf(out, "%s\n\nUsage: %s COMMAND [OPTION...]\n\n", list->about, list->words);
	for (const Subcommand *entry = list->entries; entry->name != NULL; entry++)
		fprintf(out, "  %-11s %s\n", entry->name, entry->summary);
	fprintf(out, "\n\"%s COMMAND --help\" explains a command. %s\n", list->words, list->more);
}

static int
exec_program(const Subcommand *entry, char **argv)
{
	g_autofree char *program = command_sibling(entry->program);

	/* For `flinch lab mutate`, flinch-lab gets only "mutate". */
	if (g_str_has_suffix(entry->program, entry->name))
		argv++;
	argv[0] = program;
	execv(program, argv);
	fprintf(stderr, "flinch: %s could not be run: %s.\n", program, g_strerror(errno));
	return 2;
}

int
subcommand_run(const CommandList *list, int argc, char **argv)
{
	if (argc < 2) {
		print_usage(list, stderr);
		return 2;
	}
	if (g_strv_contains((const char *[]){ "--help", "-h", "help", NULL }, argv[1])) {
		print_usage(list, stdout);
		return 0;
	}
	for (const Subcommand *entry = list->entries; entry->name != NULL; entry++) {
		if (!g_str_equal(argv[1], entry->name))
			continue;
		if (entry->main == NULL)
			return exec_program(entry, argv);

		g_autofree char *name = g_strjoin(" ", list->words, entry->name, NULL);
		return command_run(name, entry->main, argc - 1, argv + 1);
	}
	fprintf(stderr, "%s: there is no command \"%s\".\n\n", list->words, argv[1]);
	print_usage(list, stderr);
	return 2;
}
