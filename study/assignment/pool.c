#include "study/assignment/pool.h"

#include "base/families.h"

/* The first item that had this label, whatever its letter case. */
static guint
first_with(GHashTable *seen, const char *label, guint item)
{
	char *key = g_utf8_casefold(label, -1);
	void *first = g_hash_table_contains(seen, key) ? g_hash_table_lookup(seen, key) : GUINT_TO_POINTER(item);

	g_hash_table_insert(seen, key, first);
	return GPOINTER_TO_UINT(first);
}

Pool *
pool_new(const PoolLabels *labels, guint count)
{
	Pool *pool = g_new(Pool, 1);
	g_autoptr(GHashTable) blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(Families) families = families_new();

	*pool = (Pool){ g_new0(PoolItem, count), count };
	for (guint i = 0; i < count; i++) {
		families_relate(families, i, "scenario", labels[i].scenario);
		families_relate(families, i, "family", labels[i].family);
	}
	for (guint i = 0; i < count; i++)
		pool->items[i] = (PoolItem){ labels[i].origin, families_first(families, i),
			                         first_with(blocks, labels[i].block, i) };
	return pool;
}

void
pool_free(Pool *pool)
{
	g_free(pool->items);
	g_free(pool);
}
