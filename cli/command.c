#include "cli/command.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static int done_status = 0, failed_status = 1;

bool
command_parse(const CommandSyntax *syntax, int argc, char **argv, GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new(syntax->operands);
	g_autofree char *example = g_strdup_printf("Example:\n  %s\n", syntax->example);
	g_auto(GStrv) operands = g_strsplit(syntax->operands, " ", -1);
	g_autoptr(GError) cause = NULL;

	g_option_context_set_summary(context, syntax->summary);
	g_option_context_set_description(context, example);
	if (syntax->options != NULL)
		g_option_context_add_main_entries(context, syntax->options, NULL);
	if (syntax->shared_options != NULL)
		g_option_context_add_main_entries(context, syntax->shared_options, NULL);
	if (!g_option_context_parse(context, &argc, &argv, &cause))
		return error_set(error, ERROR_USAGE, "%s.", cause->message);

	int wanted = g_strv_length(operands);
	argv[argc] = NULL;
	if (argc - 1 < wanted && *operands[argc - 1] != '[')
		return error_set(error, ERROR_USAGE, "%s is missing, as in: %s", operands[argc - 1], syntax->example);
	if (argc - 1 > wanted)
		return error_set(error, ERROR_USAGE, "\"%s\" is one argument too many.", argv[wanted + 1]);
	return true;
}

int
command_run(const char *name, CommandMain *command, int argc, char **argv)
{
	g_autoptr(GError) error = NULL;

	setlocale(LC_CTYPE, "C.UTF-8"); /* all text is UTF-8, and numbers keep their decimal point */
	g_set_prgname(name);
	if (command(argc, argv, &error) && (fflush(stdout) != 0 || ferror(stdout)))
		error_set(&error, ERROR_INTERNAL, "The output could not be written: %s.", g_strerror(errno));
	if (error == NULL)
		return done_status;

	fprintf(stderr, "%s: %s\n", name, error->message);
	if (!g_error_matches(error, FLINCH_ERROR, ERROR_USAGE))
		return failed_status;
	fprintf(stderr, "See \"%s --help\".\n", name);
	return 2;
}

void
command_set_statuses(int done, int failed)
{
	done_status = done;
	failed_status = failed;
}

char *
command_sibling(const char *name)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *folder = g_path_get_dirname(program);

	return g_build_filename(folder, name, NULL);
}
