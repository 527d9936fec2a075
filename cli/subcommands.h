/* A program's list of commands. It runs some itself and hands the rest to the programs beside it. */
#pragma once

#include "cli/command.h"

typedef struct {
	const char *name;
	const char *summary; /* NULL where the menu that hands over has said it */
	CommandMain *main;
	const char *program; /* in place of main */
} MenuEntry;

typedef struct {
	const char *words; /* what is typed before the command, such as "flinch lab" */
	const char *about;
	const MenuEntry *entries; /* ends with one that has no name */
	const char *more;         /* ends the help */
} Menu;

/* Runs the command named by argv[1], or answers --help. Returns the exit status. */
int menu_run(const Menu *menu, int argc, char **argv);
