#include "study/results/study_ratings.h"

#include "analysis/raters/flags.h"

/* Both map the ids to the builder's numbers. */
static GHashTable *
add_items(RatingsBuilder *builder, const Rows *rows)
{
	GHashTable *numbers = g_hash_table_new(NULL, NULL);

	for (int i = 0; i < rows_count(rows); i++) {
		guint item = ratings_builder_item(builder, rows_text(rows, i, "name"));

		ratings_builder_describe(builder, item, rows_text(rows, i, "origin"), NULL, NULL);
		g_hash_table_insert(numbers, GINT_TO_POINTER(rows_int(rows, i, "id")), GUINT_TO_POINTER(item));
	}
	return numbers;
}

static GHashTable *
add_raters(RatingsBuilder *builder, const Rows *rows)
{
	GHashTable *numbers = g_hash_table_new(NULL, NULL);

	for (int i = 0; i < rows_count(rows); i++) {
		guint rater = ratings_builder_rater(builder, rows_text(rows, i, "name"));
		Conduct *counts = &ratings_builder_log(builder, rater)->counts;

		counts->checks_shown = rows_int(rows, i, "checks_shown");
		counts->checks_failed = rows_int(rows, i, "checks_failed");
		g_hash_table_insert(numbers, GINT_TO_POINTER(rows_int(rows, i, "id")), GUINT_TO_POINTER(rater));
	}
	return numbers;
}

static bool
find_number(GHashTable *numbers, int id, guint *number)
{
	void *found = NULL;
	bool is_known = g_hash_table_lookup_extended(numbers, GINT_TO_POINTER(id), NULL, &found);

	*number = GPOINTER_TO_UINT(found);
	return is_known;
}

static void
add_answers(RatingsBuilder *builder, const Rows *rows, GHashTable *raters, GHashTable *items)
{
	Column rater_id = rows_column(rows, "rater_id");
	Column item_id = rows_column(rows, "item_id");
	Column rating = rows_column(rows, "rating");
	Column response_ms = rows_column(rows, "response_ms");
	Column arrival = rows_column(rows, "arrival_seconds");

	for (int i = 0; i < rows_count(rows); i++) {
		guint rater, item;

		/* Outside a snapshot, a rater may have begun since the raters were read. */
		if (!find_number(raters, column_int(rater_id, i), &rater) ||
		    !find_number(items, column_int(item_id, i), &item))
			continue;
		ratings_builder_add(builder, rater, item, column_is_null(rating, i) ? NAN : column_int(rating, i), i);
		if (!column_is_null(response_ms, i))
			conduct_log_time(ratings_builder_log(builder, rater), column_int(response_ms, i));
		else if (!column_is_null(arrival, i))
			conduct_log_arrival(ratings_builder_log(builder, rater), column_int(arrival, i));
	}
}

static Rows *
select_items(Db *db, const Study *study, GError **error)
{
	return db_query(db, error, "SELECT id, name, origin FROM item WHERE study_id = $1 AND screening IS NULL",
	                db_int(study->id));
}

static Rows *
select_raters(Db *db, const Study *study, GError **error)
{
	return db_query(db, error,
	                "SELECT id, rater_name(number) AS name, checks_shown, checks_failed"
	                " FROM rater CROSS JOIN rater_checks($1, rater.id)"
	                " WHERE study_id = $1 AND is_analysed(rater, $2)"
	                "   AND EXISTS (SELECT FROM counted_answer WHERE rater_id = rater.id)",
	                db_int(study->id), db_int(study->settings->analysis->exclude_unfinished));
}

/* Without JavaScript there is no response time, and the time of the answer's arrival stands in for it. */
static Rows *
select_answers(Db *db, const Study *study, GError **error)
{
	return db_query(db, error,
	                "SELECT rater_id, item_id, rating, response_ms,"
	                "   CASE WHEN response_ms IS NULL AND NOT is_simulated"
	                "     THEN floor(date_part('epoch', answered_at))::int8 END AS arrival_seconds"
	                " FROM rater JOIN counted_answer ON rater_id = rater.id"
	                " WHERE study_id = $1 AND is_analysed(rater, $2)",
	                db_int(study->id), db_int(study->settings->analysis->exclude_unfinished));
}

/* Three queries, because one would repeat the names of the item and the rater in every answer. */
Ratings *
study_ratings(Db *db, const Study *study, GError **error)
{
	g_autoptr(Rows) items = select_items(db, study, error);
	g_autoptr(Rows) raters = items != NULL ? select_raters(db, study, error) : NULL;
	g_autoptr(Rows) answers = raters != NULL ? select_answers(db, study, error) : NULL;

	if (answers == NULL)
		return NULL;

	g_autoptr(RatingsBuilder) builder = ratings_builder_new(NULL);
	g_autoptr(GHashTable) item_numbers = add_items(builder, items);
	g_autoptr(GHashTable) rater_numbers = add_raters(builder, raters);

	add_answers(builder, answers, rater_numbers, item_numbers);
	return ratings_builder_finish(builder, error);
}

cJSON *
study_flags(Db *db, const Study *study, GError **error)
{
	g_autoptr(Ratings) ratings = study_ratings(db, study, error);

	return ratings != NULL ? rater_flags_by_name(ratings, study->settings->analysis, error) : NULL;
}
