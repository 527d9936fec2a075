#include "study/results/study_items.h"

#include "analysis/input/export_columns.h"
#include "base/families.h"
#include "base/table/table.h"

/* The attributes' names, in the order in which they first appear. */
typedef struct {
	GPtrArray *names;
	GHashTable *places; /* each spelling -> its index in `names` + 1 */
} AttributeNames;

/* Two sets of a study may spell one attribute differently, as fault_kind and fault-kind. */
static guint
attribute_place(AttributeNames *known, const char *name)
{
	guint place = GPOINTER_TO_UINT(g_hash_table_lookup(known->places, name));

	if (place > 0)
		return place - 1;
	while (place < known->names->len &&
	       !table_name_is_among(name, (const char *[]){ known->names->pdata[place], NULL }))
		place++;
	if (place == known->names->len)
		g_ptr_array_add(known->names, (char *)name);
	g_hash_table_insert(known->places, (char *)name, GUINT_TO_POINTER(place + 1));
	return place;
}

static void
read_attributes(StudyItems *items, const Rows *rows)
{
	g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
	g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
	AttributeNames known = { names, places };

	for (guint i = 0; i < items->count; i++) {
		cJSON *object = cJSON_Parse(rows_text(rows, i, "attributes"));

		g_ptr_array_add(objects, object);
		for (const cJSON *value = object->child; value != NULL; value = value->next)
			attribute_place(&known, value->string);
	}
	items->columns = export_attribute_columns((const char *const *)names->pdata);
	items->column_count = names->len;
	for (guint i = 0; i < items->count; i++) {
		const char **values = items->items[i].attributes = g_new0(const char *, names->len);

		for (const cJSON *value = ((cJSON *)objects->pdata[i])->child; value != NULL; value = value->next)
			values[attribute_place(&known, value->string)] =
			    g_string_chunk_insert(items->text, value->valuestring);
	}
}

static void
find_relatives(StudyItems *items, const Rows *rows)
{
	static const char *const KINDS[] = { "family", "scenario", "screenshots" };
	g_autoptr(Families) families = families_new();

	for (guint i = 0; i < items->count; i++) {
		for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++)
			families_relate(families, i, KINDS[kind], rows_text(rows, i, KINDS[kind]));
	}
	for (guint i = 0; i < items->count; i++)
		items->items[i].relatives = items->items[families_first(families, i)].name;
}

StudyItems *
study_items_read(Db *db, const Study *study, GError **error)
{
	g_autoptr(Rows) rows = db_query(db, error,
	                                "SELECT id, name, origin, application, attributes, family, scenario,"
	                                "   (SELECT digest FROM file WHERE id = current_image)"
	                                "     || (SELECT digest FROM file WHERE id = next_image) AS screenshots"
	                                " FROM item WHERE study_id = $1 AND screening IS NULL ORDER BY id",
	                                db_int(study->id));
	if (rows == NULL)
		return NULL;

	StudyItems *items = g_new(StudyItems, 1);

	*items = (StudyItems){
		.items = g_new0(StudyItem, rows_count(rows)),
		.count = rows_count(rows),
		.by_id = g_hash_table_new(NULL, NULL),
		.by_name = g_hash_table_new(g_str_hash, g_str_equal),
		.text = g_string_chunk_new(4096),
	};
	for (guint i = 0; i < items->count; i++) {
		StudyItem *item = &items->items[i];

		item->id = rows_int(rows, i, "id");
		item->name = g_string_chunk_insert(items->text, rows_text(rows, i, "name"));
		item->origin = g_string_chunk_insert(items->text, rows_text(rows, i, "origin"));
		item->application = g_string_chunk_insert(items->text, rows_text(rows, i, "application"));
		g_hash_table_insert(items->by_id, GINT_TO_POINTER(item->id), item);
		g_hash_table_insert(items->by_name, (char *)item->name, item);
	}
	read_attributes(items, rows);
	find_relatives(items, rows);
	return items;
}

void
study_items_free(StudyItems *items)
{
	for (guint i = 0; i < items->count; i++)
		g_free(items->items[i].attributes);
	g_free(items->items);
	g_strfreev(items->columns);
	g_hash_table_unref(items->by_id);
	g_hash_table_unref(items->by_name);
	g_string_chunk_free(items->text);
	g_free(items);
}

const StudyItem *
study_items_by_id(const StudyItems *items, int id)
{
	return g_hash_table_lookup(items->by_id, GINT_TO_POINTER(id));
}

const StudyItem *
study_items_by_name(const StudyItems *items, const char *name)
{
	return g_hash_table_lookup(items->by_name, name);
}

guint
study_item_add(const StudyItem *item, RatingsBuilder *builder)
{
	guint number = ratings_builder_item(builder, item->name);

	ratings_builder_describe(builder, number, item->origin, item->application, item->attributes);
	ratings_builder_relate_to(builder, number, item->relatives);
	return number;
}
