#include "analysis/numbered_names.h"

#include <stdlib.h>

Names
names_new(void)
{
	return (Names){ g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal) };
}

void
names_clear(Names *names)
{
	g_ptr_array_unref(names->names);
	g_hash_table_unref(names->numbers);
}

guint
names_number(Names *names, GStringChunk *text, const char *name)
{
	guint known = GPOINTER_TO_UINT(g_hash_table_lookup(names->numbers, name));

	if (known > 0)
		return known - 1;
	char *copy = g_string_chunk_insert(text, name);
	g_ptr_array_add(names->names, copy);
	g_hash_table_insert(names->numbers, copy, GUINT_TO_POINTER(names->names->len));
	return names->names->len - 1;
}

static int
compare_names(const void *a, const void *b, void *names)
{
	return strcmp(((char **)names)[*(const guint *)a], ((char **)names)[*(const guint *)b]);
}

guint *
names_places(const Names *names, const bool *used, guint *used_count)
{
	g_autofree guint *order = g_new(guint, names->names->len + 1);
	guint *places = g_new0(guint, names->names->len + 1);

	*used_count = 0;
	for (guint i = 0; i < names->names->len; i++) {
		places[i] = UNUSED_NAME;
		if (used == NULL || used[i])
			order[(*used_count)++] = i;
	}
	qsort_r(order, *used_count, sizeof *order, compare_names, names->names->pdata);
	for (guint place = 0; place < *used_count; place++)
		places[order[place]] = place;
	return places;
}

const char **
names_sorted(const Names *names, const guint *places, guint used_count)
{
	const char **sorted = g_new0(const char *, used_count + 1);

	for (guint i = 0; i < names->names->len; i++) {
		if (places[i] != UNUSED_NAME)
			sorted[places[i]] = names->names->pdata[i];
	}
	return sorted;
}
