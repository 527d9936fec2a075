#include "cli/subcommands.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static void
print_usage(const Menu *menu, FILE *out)
{
	if (menu->about == NULL) {
		fprintf(out, "This program is a part of flinch. See \"%s --help\".\n", menu->words);
		return;
	}
	fprintf(out, "%s\n\nUsage: %s COMMAND [OPTION...]\n\n", menu->about, menu->words);
	for (const MenuEntry *entry = menu->entries; entry->name != NULL; entry++)
		fprintf(out, "  %-11s %s\n", entry->name, entry->summary);
	fprintf(out, "\n\"%s COMMAND --help\" explains a command. %s\n", menu->words, menu->more);
}

static int
hand_over(const MenuEntry *entry, char **argv)
{
	g_autofree char *program = command_sibling(entry->program);

	/* A program named after the command has a menu of its own, which starts at the next word. */
	if (g_str_has_suffix(entry->program, entry->name))
		argv++;
	argv[0] = program;
	execv(program, argv);
	fprintf(stderr, "flinch: %s could not be run: %s.\n", program, g_strerror(errno));
	return 2;
}

int
menu_run(const Menu *menu, int argc, char **argv)
{
	if (argc < 2) {
		print_usage(menu, stderr);
		return 2;
	}
	if (g_strv_contains((const char *[]){ "--help", "-h", "help", NULL }, argv[1])) {
		print_usage(menu, stdout);
		return 0;
	}
	for (const MenuEntry *entry = menu->entries; entry->name != NULL; entry++) {
		if (!g_str_equal(argv[1], entry->name))
			continue;
		if (entry->main == NULL)
			return hand_over(entry, argv);

		g_autofree char *name = g_strjoin(" ", menu->words, entry->name, NULL);
		return command_run(name, entry->main, argc - 1, argv + 1);
	}
	fprintf(stderr, "%s: there is no command \"%s\".\n\n", menu->words, argv[1]);
	print_usage(menu, stderr);
	return 2;
}
