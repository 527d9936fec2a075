#include "study/assignment/list.h"

typedef struct {
	guint size;
	guint least_load;
	guint64 total_load;
} BlockLoad;

static int
compare_blocks(const BlockLoad *a, const BlockLoad *b)
{
	guint64 mean_a = a->total_load * b->size;
	guint64 mean_b = b->total_load * a->size;

	if (a->least_load != b->least_load)
		return a->least_load < b->least_load ? -1 : 1;
	return (mean_a > mean_b) - (mean_a < mean_b);
}

GArray *
list_from_block(const Pool *pool, const guint *load, GRand *random)
{
	g_autofree BlockLoad *blocks = g_new0(BlockLoad, pool->count);
	GArray *list = g_array_new(false, false, sizeof(guint));
	guint best = 0;
	int ties = 0;

	for (guint i = 0; i < pool->count; i++) {
		BlockLoad *block = &blocks[pool->items[i].block];

		block->least_load = block->size++ == 0 ? load[i] : MIN(block->least_load, load[i]);
		block->total_load += load[i];
	}
	for (guint block = 0; block < pool->count; block++) {
		if (blocks[block].size == 0)
			continue;

		int order = ties == 0 ? -1 : compare_blocks(&blocks[block], &blocks[best]);
		if (order < 0)
			ties = 0;
		if (order <= 0 && g_rand_int_range(random, 0, ++ties) == 0)
			best = block;
	}
	for (guint i = 0; i < pool->count; i++) {
		if (pool->items[i].block == best)
			g_array_append_val(list, i);
	}
	return list;
}
