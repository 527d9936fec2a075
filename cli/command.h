/* What every command shares: its options, its help, and how it ends. */
#pragma once

#include "base/error.h"

/* argv[0] is the command's name. */
typedef bool CommandMain(int argc, char **argv, GError **error);

typedef struct {
	const char *operands; /* such as "SET": a word for each, in [brackets] if it may be left out */
	const char *summary;
	const char *example;
	const GOptionEntry *options;
	const GOptionEntry *shared_options;
} CommandSyntax;

/* Reads the options, answers --help, and leaves the operands in argv[1] and on. */
bool command_parse(const CommandSyntax *syntax, int argc, char **argv, GError **error);

/* Runs a command and reports its error. Returns the exit status: 0, 1 for a failure, 2 for wrong usage. */
int command_run(const char *name, CommandMain *command, int argc, char **argv);

/* Replaces the exit statuses 0 and 1, for a command whose status is its result, as with diff. */
void command_set_statuses(int done, int failed);

/* The path of one of Flinch's files that lies beside the running program. */
char *command_sibling(const char *name);

CommandMain analyze_main, plan_main;
