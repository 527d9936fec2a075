#include "study/assignment/screening.h"

static bool
serves_as(const Item *item, ScreeningKind kind)
{
	return item->screening.kind == kind && !item->is_retired;
}

guint
screening_count(const Study *study, ScreeningKind kind)
{
	guint count = 0;

	for (guint i = study->pool->count; i < study->item_count; i++)
		count += serves_as(&study->items[i], kind);
	return count;
}

int
screening_pairs_shown(const Study *study)
{
	return study->trials + screening_count(study, SCREENING_CHECK);
}

void
screening_add_to_list(const Study *study, GArray *list, GRand *random)
{
	guint practice = 0;

	for (guint i = study->pool->count; i < study->item_count; i++) {
		if (serves_as(&study->items[i], SCREENING_PRACTICE))
			g_array_insert_vals(list, practice++, &i, 1);
		else if (serves_as(&study->items[i], SCREENING_CHECK))
			g_array_insert_vals(list, g_rand_int_range(random, practice, list->len + 1), &i, 1);
	}
}
