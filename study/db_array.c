#include "study/db_array.h"

#include <stdlib.h>

GString *
db_array_new(void)
{
	return g_string_new("{}");
}

static void
reopen(GString *array)
{
	g_string_truncate(array, array->len - 1);
	if (array->len > 1)
		g_string_append_c(array, ',');
}

void
db_array_add_int(GString *array, int value)
{
	reopen(array);
	if (value < 0)
		g_string_append(array, "NULL}");
	else
		g_string_append_printf(array, "%d}", value);
}

void
db_array_add_text(GString *array, const char *text)
{
	reopen(array);
	g_string_append_c(array, '"');
	for (const char *c = text; *c != '\0'; c++) {
		if (*c == '"' || *c == '\\')
			g_string_append_c(array, '\\');
		g_string_append_c(array, *c);
	}
	g_string_append(array, "\"}");
}

bool
db_array_next_int(const char **cursor, int *value)
{
	if (*cursor == NULL)
		return false;
	while (**cursor != '\0' && !g_ascii_isdigit(**cursor))
		++*cursor;
	if (**cursor == '\0')
		return false;
	*value = strtol(*cursor, (char **)cursor, 10);
	return true;
}
