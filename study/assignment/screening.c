#include "study/assignment/screening.h"

void
screening_add_to_list(const Study *study, GArray *list, GRand *random)
{
	guint practice = 0;

	for (guint i = study->pool->count; i < study->item_count; i++) {
		if (item_screens_as(&study->items[i], SCREENING_PRACTICE))
			g_array_insert_vals(list, practice++, &i, 1);
		else if (item_screens_as(&study->items[i], SCREENING_CHECK))
			g_array_insert_vals(list, g_rand_int_range(random, practice, list->len + 1), &i, 1);
	}
}
