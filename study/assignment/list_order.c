#include "study/assignment/list.h"

enum {
	ATTEMPTS = 50
};

typedef struct {
	guint item;
	guint family;
	guint family_size; /* in this list, itself included */
	double place;
} Slot;

static int
by_place(const void *left, const void *right)
{
	const Slot *a = left;
	const Slot *b = right;

	return (a->place > b->place) - (a->place < b->place);
}

static int
by_family(const void *left, const void *right)
{
	const Slot *a = left;
	const Slot *b = right;

	return a->family != b->family ? (a->family < b->family ? -1 : 1) : by_place(a, b);
}

/* Spreads each family evenly around a circle, in a random order and from a random point. */
static void
scatter(Slot *slots, guint count, GRand *random)
{
	for (guint i = 0; i < count; i++)
		slots[i].place = g_rand_double(random);
	qsort(slots, count, sizeof *slots, by_family);

	for (guint first = 0, end = 0; first < count; first = end) {
		double offset = g_rand_double(random);

		while (end < count && slots[end].family == slots[first].family)
			end++;
		for (guint i = first; i < end; i++) {
			slots[i].family_size = end - first;
			slots[i].place = (i - first + offset) / slots[i].family_size;
		}
	}
	qsort(slots, count, sizeof *slots, by_place);
}

/* How often two items of a family are neighbours on the circle, or closer than half their even distance. */
static guint
count_close_pairs(const Slot *slots, guint count)
{
	guint close_pairs = 0;

	for (guint i = 0; i < count; i++) {
		guint wanted = slots[i].family_size > 1 ? MAX(2, count / slots[i].family_size / 2) : 0;

		for (guint distance = 1; distance < wanted; distance++)
			close_pairs += slots[(i + distance) % count].family == slots[i].family;
	}
	return close_pairs;
}

void
list_shuffle(const Pool *pool, GArray *list, GRand *random)
{
	guint count = list->len;
	guint *items = &g_array_index(list, guint, 0);
	g_autofree Slot *slots = g_new(Slot, count);
	guint fewest_close_pairs = G_MAXUINT;

	for (guint i = 0; i < count; i++)
		slots[i] = (Slot){ .item = items[i], .family = pool->items[items[i]].family };

	for (int attempt = 0; count > 0 && attempt < ATTEMPTS && fewest_close_pairs > 0; attempt++) {
		scatter(slots, count, random);

		guint close_pairs = count_close_pairs(slots, count);
		if (close_pairs >= fewest_close_pairs)
			continue;
		fewest_close_pairs = close_pairs;

		/* Cutting the circle anywhere makes every position equally likely for every item. */
		guint cut = g_rand_int_range(random, 0, count);
		for (guint i = 0; i < count; i++)
			items[i] = slots[(i + cut) % count].item;
	}
}
