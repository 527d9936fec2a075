#include "base/problems.h"

#define MOST_LISTED 5000

static void
problem_free(void *data)
{
	Problem *problem = data;

	g_free(problem->file);
	g_free(problem->message);
	g_free(problem->requirement);
	g_free(problem);
}

Problems *
problems_new(void)
{
	Problems *problems = g_new0(Problems, 1);

	problems->listed = g_ptr_array_new_with_free_func(problem_free);
	return problems;
}

void
problems_free(Problems *problems)
{
	g_ptr_array_unref(problems->listed);
	g_free(problems);
}

void
problems_add(Problems *problems, const char *file, guint row, const char *format, ...)
{
	if (++problems->count > MOST_LISTED)
		return;

	Problem *problem = g_new(Problem, 1);
	va_list arguments;

	va_start(arguments, format);
	*problem = (Problem){ g_strdup(file), row, g_strdup_vprintf(format, arguments) };
	va_end(arguments);
	g_ptr_array_add(problems->listed, problem);
}

void
problems_add_requirement(Problems *problems, const char *file, const char *subject, const char *requirement)
{
	problems_add(problems, file, 0, "%s must be %s.", subject, requirement);
	if (problems->count <= MOST_LISTED)
		((Problem *)problems->listed->pdata[problems->count - 1])->requirement = g_strdup(requirement);
}

static int
compare_places(const void *left, const void *right)
{
	const Problem *a = *(Problem *const *)left;
	const Problem *b = *(Problem *const *)right;
	int by_file = strcmp(a->file, b->file);

	return by_file != 0 ? by_file : (a->row > b->row) - (a->row < b->row);
}

bool
problems_check(Problems *problems, GError **error)
{
	if (problems->count == 0)
		return true;

	g_autoptr(GString) text = g_string_new(NULL);
	const char *line_start = problems->count > 1 ? "\n  " : "";

	if (problems->count > 1)
		g_string_printf(text, "%u problems:", problems->count);
	g_ptr_array_sort(problems->listed, compare_places);
	for (guint i = 0; i < problems->listed->len; i++) {
		const Problem *problem = problems->listed->pdata[i];

		g_string_append_printf(text, "%s%s", line_start, problem->file);
		if (problem->row > 0)
			g_string_append_printf(text, ", row %u", problem->row);
		g_string_append_printf(text, ": %s", problem->message);
	}
	if (problems->count > MOST_LISTED)
		g_string_append_printf(text, "%sand %u more.", line_start, problems->count - MOST_LISTED);
	return error_set(error, ERROR_INVALID, "%s", text->str);
}
