#include "study/results/study_ratings.h"

#include "analysis/raters/flags.h"

/* A study's raters who count in its analysis. */
#define COUNTED                                                                                              \
	"study_id = $1 AND number IS NOT NULL AND exclusion IS NULL AND (finished_at IS NOT NULL OR NOT $2)"

/* Both map the ids to the builder's numbers. */
static GHashTable *
add_items(RatingsBuilder *builder, const Rows *rows)
{
	GHashTable *numbers = g_hash_table_new(NULL, NULL);

	for (int i = 0; i < rows_count(rows); i++) {
		guint item = ratings_builder_item(builder, rows_text(rows, i, 1));

		ratings_builder_describe(builder, item, rows_text(rows, i, 2), NULL, NULL);
		g_hash_table_insert(numbers, GINT_TO_POINTER(rows_int(rows, i, 0)), GUINT_TO_POINTER(item));
	}
	return numbers;
}

static GHashTable *
add_raters(RatingsBuilder *builder, const Rows *rows)
{
	GHashTable *numbers = g_hash_table_new(NULL, NULL);

	for (int i = 0; i < rows_count(rows); i++) {
		guint rater = ratings_builder_rater(builder, rows_text(rows, i, 1));
		Conduct *counts = &ratings_builder_log(builder, rater)->counts;

		counts->checks_shown = rows_int(rows, i, 2);
		counts->checks_failed = rows_int(rows, i, 3);
		g_hash_table_insert(numbers, GINT_TO_POINTER(rows_int(rows, i, 0)), GUINT_TO_POINTER(rater));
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
	for (int i = 0; i < rows_count(rows); i++) {
		guint rater, item;

		/* Outside a snapshot, a rater may have begun since the raters were read. */
		if (!find_number(raters, rows_int(rows, i, 0), &rater) ||
		    !find_number(items, rows_int(rows, i, 1), &item))
			continue;
		ratings_builder_add(builder, rater, item, rows_text(rows, i, 2) != NULL ? rows_int(rows, i, 2) : NAN,
		                    i);
		if (rows_text(rows, i, 3) != NULL)
			conduct_log_time(ratings_builder_log(builder, rater), rows_int(rows, i, 3));
		else if (rows_text(rows, i, 4) != NULL)
			conduct_log_arrival(ratings_builder_log(builder, rater), rows_int(rows, i, 4));
	}
}

/* Names come apart from the answers, which would repeat them in every row. */
Ratings *
study_ratings(Db *db, const Study *study, GError **error)
{
	Param id = db_int(study->id), only_finished = db_int(study->settings->analysis->exclude_unfinished);
	g_autoptr(Rows) items = NULL;
	g_autoptr(Rows) raters = NULL;
	g_autoptr(Rows) answers = NULL;

	if ((items = db_query(db, error,
	                      "SELECT id, name, origin FROM item WHERE study_id = $1 AND screening IS NULL",
	                      id)) == NULL ||
	    (raters =
	         db_query(db, error,
	                  "SELECT id, rater_name(number), checks_shown, checks_failed FROM rater"
	                  " CROSS JOIN rater_checks($1, rater.id)"
	                  " WHERE " COUNTED " AND EXISTS (SELECT FROM counted_answer WHERE rater_id = rater.id)",
	                  id, only_finished)) == NULL ||
	    (answers = db_query(db, error,
	                        "SELECT rater_id, item_id, rating, response_ms, CASE WHEN response_ms IS NULL"
	                        "  AND NOT is_simulated THEN floor(date_part('epoch', answered_at))::int8 END"
	                        " FROM rater JOIN counted_answer ON rater_id = rater.id WHERE " COUNTED,
	                        id, only_finished)) == NULL)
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
