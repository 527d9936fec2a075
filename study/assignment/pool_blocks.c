#include "study/assignment/pool.h"

typedef struct {
	guint item;
	Origin origin;
	guint32 family_lot;
	guint32 lot;
} Card;

static int
compare_cards(const void *left, const void *right)
{
	const Card *a = left;
	const Card *b = right;

	if (a->origin != b->origin)
		return a->origin < b->origin ? -1 : 1;
	if (a->family_lot != b->family_lot)
		return a->family_lot < b->family_lot ? -1 : 1;
	return (a->lot > b->lot) - (a->lot < b->lot);
}

static void *
holding(const PoolItem *item, guint block)
{
	return GSIZE_TO_POINTER((gsize)item->family << 32 | block);
}

/* Deals origin by origin. Each block takes the next item whose family it does not hold yet, if one is left.
 */
void
pool_split_into_blocks(Pool *pool, guint block_size, GRand *random)
{
	guint blocks = (pool->count + block_size - 1) / block_size;
	g_autofree Card *deck = g_new(Card, pool->count);
	g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < pool->count; i++)
		deck[i] = (Card){ .item = i, .origin = pool->items[i].origin, .lot = g_rand_int(random) };
	for (guint i = 0; i < pool->count; i++)
		deck[i].family_lot = deck[pool->items[i].family].lot;
	qsort(deck, pool->count, sizeof *deck, compare_cards);

	for (guint turn = 0; turn < pool->count; turn++) {
		guint block = turn % blocks;
		guint pick = turn;

		for (guint i = turn; i < pool->count && deck[i].origin == deck[turn].origin; i++) {
			if (!g_hash_table_contains(held, holding(&pool->items[deck[i].item], block))) {
				pick = i;
				break;
			}
		}

		PoolItem *item = &pool->items[deck[pick].item];
		deck[pick] = deck[turn];
		item->block = block;
		g_hash_table_add(held, holding(item, block));
	}
}
