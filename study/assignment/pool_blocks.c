#include "study/assignment/pool.h"

typedef struct {
	guint item;
	Origin origin;
	guint32 family_key;
	guint32 key; /* random, as is the family's */
} SortedItem;

static int
compare_items(const void *left, const void *right)
{
	const SortedItem *a = left;
	const SortedItem *b = right;

	if (a->origin != b->origin)
		return a->origin < b->origin ? -1 : 1;
	if (a->family_key != b->family_key)
		return a->family_key < b->family_key ? -1 : 1;
	return (a->key > b->key) - (a->key < b->key);
}

static void *
family_in_block(const PoolItem *item, guint block)
{
	return GSIZE_TO_POINTER((gsize)item->family << 32 | block);
}

/*
 * Origin by origin, the blocks take turns. Each takes the next item whose family it does not have yet, if one
 * is left.
 */
void
pool_split_into_blocks(Pool *pool, guint block_size, GRand *random)
{
	guint blocks = (pool->count + block_size - 1) / block_size;
	g_autofree SortedItem *sorted = g_new(SortedItem, pool->count);
	g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < pool->count; i++)
		sorted[i] = (SortedItem){ .item = i, .origin = pool->items[i].origin, .key = g_rand_int(random) };
	for (guint i = 0; i < pool->count; i++)
		sorted[i].family_key = sorted[pool->items[i].family].key;
	qsort(sorted, pool->count, sizeof *sorted, compare_items);

	for (guint turn = 0; turn < pool->count; turn++) {
		guint block = turn % blocks;
		guint pick = turn;

		for (guint i = turn; i < pool->count && sorted[i].origin == sorted[turn].origin; i++) {
			if (!g_hash_table_contains(placed, family_in_block(&pool->items[sorted[i].item], block))) {
				pick = i;
				break;
			}
		}

		PoolItem *item = &pool->items[sorted[pick].item];
		sorted[pick] = sorted[turn];
		item->block = block;
		g_hash_table_add(placed, family_in_block(item, block));
	}
}
