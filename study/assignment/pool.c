#include "study/assignment/pool.h"

/* The first item that had this label, whatever its letter case. */
static guint
first_with(GHashTable *seen, const char *label, guint item)
{
	char *key = g_utf8_casefold(label, -1);
	void *first = g_hash_table_contains(seen, key) ? g_hash_table_lookup(seen, key) : GUINT_TO_POINTER(item);

	g_hash_table_insert(seen, key, first);
	return GPOINTER_TO_UINT(first);
}

static GHashTable *
label_table_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static guint
family_root(PoolItem *items, guint item)
{
	while (items[item].family != item)
		item = items[item].family = items[items[item].family].family;
	return item;
}

static void
join_families(PoolItem *items, guint a, guint b)
{
	guint root = family_root(items, b);

	items[family_root(items, a)].family = root;
}

static void
find_families(Pool *pool, const PoolLabels *labels)
{
	g_autoptr(GHashTable) scenarios = label_table_new();
	g_autoptr(GHashTable) families = label_table_new();

	for (guint i = 0; i < pool->count; i++) {
		pool->items[i].family = i;
		join_families(pool->items, i, first_with(scenarios, labels[i].scenario, i));
		if (*labels[i].family != '\0')
			join_families(pool->items, i, first_with(families, labels[i].family, i));
	}
	for (guint i = 0; i < pool->count; i++)
		pool->items[i].family = family_root(pool->items, i);
}

Pool *
pool_new(const PoolLabels *labels, guint count)
{
	Pool *pool = g_new(Pool, 1);
	g_autoptr(GHashTable) blocks = label_table_new();

	*pool = (Pool){ g_new0(PoolItem, count), count };
	for (guint i = 0; i < count; i++) {
		pool->items[i].origin = labels[i].origin;
		pool->items[i].block = first_with(blocks, labels[i].block, i);
	}
	find_families(pool, labels);
	return pool;
}

void
pool_free(Pool *pool)
{
	g_free(pool->items);
	g_free(pool);
}
