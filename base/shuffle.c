#include "base/shuffle.h"

guint *
shuffled_indexes(guint count, GRand *random)
{
	guint *order = g_new0(guint, count + 1);

	for (guint i = 0; i < count; i++) {
		guint place = random != NULL ? (guint)g_rand_int_range(random, 0, i + 1) : i;

		order[i] = order[place];
		order[place] = i;
	}
	return order;
}
