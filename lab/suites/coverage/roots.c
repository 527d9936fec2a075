#include "lab/suites/coverage/roots.h"

#define MOST_WITH_ONE_NAME 20 /* files of one name, such as index.php, say little about the roots */

static char *
with_slashes(const char *path)
{
	return g_strdelimit(g_strdup(path), "\\", '/');
}

static const char *
last_name(const char *path)
{
	return strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
}

/* What is left of two paths without the names that both end in. */
static Roots
roots_of_pair(const char *a, const char *b)
{
	size_t i = strlen(a), k = strlen(b), kept_a = i, kept_b = k;

	while (i > 0 && k > 0 && a[i - 1] == b[k - 1]) {
		i--;
		k--;
		if ((i == 0 || a[i - 1] == '/') && (k == 0 || b[k - 1] == '/')) {
			kept_a = i;
			kept_b = k;
		}
	}
	return (Roots){ g_strndup(a, kept_a), g_strndup(b, kept_b) };
}

/* Lists of paths, by the last name in them. */
static GHashTable *
index_by_name(const Coverage *coverage)
{
	GHashTable *index =
	    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

	for (guint i = 0; i < coverage->files->len; i++) {
		char *path = with_slashes(((CoveredFile *)coverage->files->pdata[i])->path);

		if (!g_hash_table_contains(index, last_name(path)))
			g_hash_table_insert(index, g_strdup(last_name(path)), g_ptr_array_new_with_free_func(g_free));
		g_ptr_array_add(g_hash_table_lookup(index, last_name(path)), path);
	}
	return index;
}

static size_t
length_of(const Roots *roots)
{
	return strlen(roots->tests) + strlen(roots->use);
}

Roots
roots_find(const Coverage *tests, const Coverage *use)
{
	g_autoptr(GHashTable) tested = index_by_name(tests);
	g_autoptr(GHashTable) votes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_auto(Roots) best = { g_strdup(""), g_strdup("") };
	guint most = 0, unchanged = 0;

	for (guint i = 0; i < use->files->len; i++) {
		g_autofree char *path = with_slashes(((CoveredFile *)use->files->pdata[i])->path);
		const GPtrArray *same_name = g_hash_table_lookup(tested, last_name(path));

		unchanged += coverage_file(tests, ((CoveredFile *)use->files->pdata[i])->path) != NULL;
		for (guint k = 0; same_name != NULL && k < MIN(same_name->len, MOST_WITH_ONE_NAME); k++) {
			g_auto(Roots) roots = roots_of_pair(same_name->pdata[k], path);
			char *key = g_strconcat(roots.tests, "\n", roots.use, NULL);
			guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, key)) + 1;

			if (count > most || (count == most && length_of(&roots) < length_of(&best))) {
				most = count;
				roots_clear(&best);
				best = (Roots){ g_steal_pointer(&roots.tests), g_steal_pointer(&roots.use) };
			}
			g_hash_table_replace(votes, key, GUINT_TO_POINTER(count));
		}
	}
	if (unchanged >= most)
		return (Roots){ g_strdup(""), g_strdup("") };
	return (Roots){ g_steal_pointer(&best.tests), g_steal_pointer(&best.use) };
}

void
roots_clear(Roots *roots)
{
	g_clear_pointer(&roots->tests, g_free);
	g_clear_pointer(&roots->use, g_free);
}

char *
roots_strip(const char *root, const char *path)
{
	g_autofree char *whole = with_slashes(path);

	return g_strdup(whole + (g_str_has_prefix(whole, root) ? strlen(root) : 0));
}
