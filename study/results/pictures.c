#include "study/results/pictures.h"

#define MOST_EMBEDDED_BYTES (2 << 20)

static void
picture_free(void *data)
{
	Picture *picture = data;

	g_free(picture->scenario);
	g_free(picture->current_page);
	g_free(picture->next_page);
	g_free(picture);
}

static bool
add_picture(GHashTable *pictures, Db *db, const Study *study, const char *item, const char *file_link,
            GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error,
	    "SELECT scenario, CASE"
	    "   WHEN $3::text IS NOT NULL THEN $3 || file.id"
	    "   WHEN octet_length(content) <= $4"
	    "   THEN 'data:' || media_type || ';base64,' || replace(encode(content, 'base64'), E'\\n', '')"
	    " END AS address"
	    " FROM item, unnest(ARRAY[current_image, next_image]) WITH ORDINALITY AS page (file_id, place)"
	    " JOIN file ON file.id = file_id"
	    " WHERE study_id = $1 AND name = $2 ORDER BY place",
	    db_int(study->id), db_text(item), db_text(file_link), db_int(MOST_EMBEDDED_BYTES));

	if (rows == NULL || rows_count(rows) == 0)
		return rows != NULL;
	Picture picture = { g_strdup(rows_text(rows, 0, "scenario")), g_strdup(rows_text(rows, 0, "address")),
		                g_strdup(rows_text(rows, 1, "address")) };

	g_hash_table_insert(pictures, g_strdup(item), g_memdup2(&picture, sizeof picture));
	return true;
}

GHashTable *
pictures_read(Db *db, const Study *study, const Results *results, const char *file_link, GError **error)
{
	const ItemList lists[] = { results->items.worst, results->items.disputed };
	g_autoptr(GHashTable) pictures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, picture_free);

	for (const ItemList *list = lists; list < lists + G_N_ELEMENTS(lists); list++) {
		for (guint i = 0; i < MIN(list->count, PICTURED_ITEMS); i++) {
			if (!add_picture(pictures, db, study, list->at[i]->item->name, file_link, error))
				return NULL;
		}
	}
	return g_steal_pointer(&pictures);
}
