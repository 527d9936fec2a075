#include "study/export.h"

#include "analysis/input/export_columns.h"
#include "analysis/report/analysis.h"
#include "base/csv.h"

#define RATER_NAME "'r' || lpad(number::text, greatest(4, length(number::text)), '0')"
#define ISO_8601(time) "to_char(" time ", 'YYYY-MM-DD\"T\"HH24:MI:SS\"Z\"')"

/* The attribute columns of a study's items. */
typedef struct {
	GPtrArray *names;   /* in the order in which they first appear */
	GHashTable *values; /* item name -> cJSON object */
} Attributes;

static void
attributes_clear(Attributes *attributes)
{
	g_clear_pointer(&attributes->names, g_ptr_array_unref);
	g_clear_pointer(&attributes->values, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attributes, attributes_clear)

static bool
load_attributes(Db *db, const Study *study, Attributes *attributes, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error, "SELECT name, attributes FROM item WHERE study_id = $1 ORDER BY id", db_int(study->id));

	attributes->names = g_ptr_array_new();
	attributes->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cJSON_Delete);
	for (int i = 0; rows != NULL && i < rows_count(rows); i++) {
		cJSON *values = cJSON_Parse(rows_text(rows, i, 1));

		g_hash_table_insert(attributes->values, g_strdup(rows_text(rows, i, 0)), values);
		for (const cJSON *value = values->child; value != NULL; value = value->next) {
			if (!g_ptr_array_find_with_equal_func(attributes->names, value->string, g_str_equal, NULL))
				g_ptr_array_add(attributes->names, value->string);
		}
	}
	return rows != NULL;
}

/* Takes over the rows. With `attributes`, each row also gets those of the item that it names in
 * `item_column`. */
static bool
add_table(Outputs *outputs, const char *name, Rows *taken, const Attributes *attributes, int item_column)
{
	g_autoptr(Rows) rows = taken;
	if (rows == NULL)
		return false;

	GString *csv = g_string_new(NULL);
	guint extra = attributes != NULL ? attributes->names->len : 0;

	for (int column = 0; column < rows_width(rows); column++)
		csv_add_text(csv, rows_column_name(rows, column));
	for (guint i = 0; i < extra; i++) {
		g_autofree char *heading = export_attribute_column(attributes->names->pdata[i]);

		csv_add_text(csv, heading);
	}
	csv_end_row(csv);

	for (int row = 0; row < rows_count(rows); row++) {
		const cJSON *values =
		    extra > 0 ? g_hash_table_lookup(attributes->values, rows_text(rows, row, item_column)) : NULL;

		for (int column = 0; column < rows_width(rows); column++)
			csv_add_text(csv, rows_text(rows, row, column));
		for (guint i = 0; i < extra; i++)
			csv_add_text(csv, json_text(values, attributes->names->pdata[i]));
		csv_end_row(csv);
	}
	outputs_add(outputs, name, csv_finish(csv));
	return true;
}

static Rows *
select_ratings(Db *db, const Study *study, GError **error)
{
	return db_query(
	    db, error,
	    "SELECT " RATER_NAME " AS rater, name AS item, rating, origin, application, position, response_ms,"
	    "  enlarged::int, viewport_width, " ISO_8601(
	        "answered_at") " AS answered_at,"
	                       "  (finished_at IS NOT NULL)::int AS finished, (exclusion IS NOT NULL)::int AS excluded,"
	                       "  0 AS simulated, block, family"
	                       " FROM rater JOIN answer ON rater_id = rater.id JOIN item ON item.id = item_id"
	                       " WHERE rater.study_id = $1 ORDER BY number, position",
	    db_int(study->id));
}

static Rows *
select_items(Db *db, const Study *study, GError **error)
{
	return db_query(
	    db, error,
	    "SELECT name AS item, scenario, origin, application, block, family, ratings, skips, mean FROM item,"
	    " LATERAL (SELECT count(rating) AS ratings, count(*) - count(rating) AS skips,"
	    "   avg(rating)::float8 AS mean FROM answer WHERE item_id = item.id) answers"
	    " WHERE study_id = $1 ORDER BY id",
	    db_int(study->id));
}

static Rows *
select_raters(Db *db, const Study *study, GError **error)
{
	return db_query(
	    db, error,
	    "SELECT " RATER_NAME " AS rater, " ISO_8601(
	        "started_at") " AS started_at,"
	                      "  " ISO_8601(
	                          "finished_at") " AS finished_at, cardinality(items) AS trials, rated,"
	                                         "  answered - rated AS skipped, (exclusion IS NOT NULL)::int AS excluded,"
	                                         "  exclusion AS exclusion_reason, consent_version, 0 AS simulated"
	                                         " FROM rater, LATERAL (SELECT count(rating) AS rated FROM answer WHERE rater_id = rater.id) answers"
	                                         " WHERE study_id = $1 AND number IS NOT NULL ORDER BY number",
	    db_int(study->id));
}

Outputs *
export_data(Db *db, const Study *study, GError **error)
{
	g_autoptr(Transaction) snapshot = db_begin_snapshot(db, error);
	g_autoptr(Outputs) outputs = outputs_new();
	g_auto(Attributes) attributes = { 0 };

	if (snapshot == NULL || !load_attributes(db, study, &attributes, error) ||
	    !add_table(outputs, "ratings.csv", select_ratings(db, study, error), &attributes, 1) ||
	    !add_table(outputs, "items.csv", select_items(db, study, error), &attributes, 0) ||
	    !add_table(outputs, "raters.csv", select_raters(db, study, error), NULL, 0))
		return NULL;
	return g_steal_pointer(&outputs);
}

Outputs *
export_results(G_GNUC_UNUSED Db *db, const Study *study, const Outputs *data, const char *item_link,
               GError **error)
{
	AnalysisRequest request = {
		.ratings = outputs_find(data, "ratings.csv"),
		.settings = study->settings->analysis,
		.title = study->name,
		.item_link = item_link,
	};

	return analysis_outputs(&request, error);
}
