/* A program's list of commands. It runs some itself and hands the rest to the programs beside it. */
#pragma once

#include "cli/command.h"

typedef struct {
	const char *name;
	const char *summary; /* NULL in flinch-study, whose commands `flinch` describes */
	CommandMain *main;
	const char *program; /* in place of main */
} Subcommand;

typedef struct {
	const char *words; /* what is typed before the command, such as "flinch lab" */
	const char *about;
	const Subcommand *entries; /* ends with one that has no name */
	const char *more;          /* ends the help */
} CommandList;

/* Runs the command named by argv[1], or answers --help. Returns the exit status. */
int subcommand_run(const CommandList *list, int argc, char **argv);
