#include "study/results/study_ratings.h"

#include "analysis/raters/flags.h"
#include "base/text.h"
#include "study/results/study_items.h"

/* As in ratings.csv, an item or a rater is known to the analysis only through an answer. */
typedef struct {
	const Study *study;
	const StudyItems *items;
	const Rows *raters;
	RatingsBuilder *builder;
	GHashTable *rater_rows;              /* by the rater's id: their row + 1 */
	guint *item_numbers, *rater_numbers; /* by index and by row: the builder's number + 1, once it has one */
} Reader;

static guint
item_number(const Reader *reader, const StudyItem *item)
{
	guint *known = &reader->item_numbers[item - reader->items->items];

	if (*known == 0)
		*known = study_item_add(item, reader->builder) + 1;
	return *known - 1;
}

static RaterStanding
standing_of(const Reader *reader, int row)
{
	if (rows_bool(reader->raters, row, "is_excluded"))
		return RATER_EXCLUDED;
	if (rows_bool(reader->raters, row, "has_finished"))
		return RATER_COUNTS;
	return reader->study->settings->analysis->exclude_unfinished ? RATER_OUT_UNFINISHED
	                                                             : RATER_COUNTS_UNFINISHED;
}

static guint
rater_number(const Reader *reader, int row)
{
	guint *known = &reader->rater_numbers[row];

	if (*known == 0) {
		guint rater = ratings_builder_rater(reader->builder, rows_text(reader->raters, row, "name"));
		Conduct *counts = &ratings_builder_log(reader->builder, rater)->counts;
		g_autofree char *group = text_compose(rows_text(reader->raters, row, "rater_group"));

		counts->checks_shown = rows_int(reader->raters, row, "checks_shown");
		counts->checks_failed = rows_int(reader->raters, row, "checks_failed");
		ratings_builder_set_standing(reader->builder, rater, standing_of(reader, row));
		ratings_builder_set_group(reader->builder, rater, group);
		*known = rater + 1;
	}
	return *known - 1;
}

static void
add_answers(const Reader *reader, const Rows *rows)
{
	Column rater_id = rows_column(rows, "rater_id");
	Column item_id = rows_column(rows, "item_id");
	Column rating = rows_column(rows, "rating");
	Column response_ms = rows_column(rows, "response_ms");
	Column arrival = rows_column(rows, "arrival_seconds");

	for (int i = 0; i < rows_count(rows); i++) {
		const StudyItem *item = study_items_by_id(reader->items, column_int(item_id, i));
		int row = GPOINTER_TO_INT(
		    g_hash_table_lookup(reader->rater_rows, GINT_TO_POINTER(column_int(rater_id, i))));

		/* A screening item or, outside a snapshot, a rater who has begun since the raters were read. */
		if (item == NULL || row == 0)
			continue;
		guint rater = rater_number(reader, row - 1);
		ConductLog *log = ratings_builder_log(reader->builder, rater);

		ratings_builder_add(reader->builder, rater, item_number(reader, item),
		                    column_is_null(rating, i) ? NAN : column_int(rating, i), i);
		if (!column_is_null(response_ms, i))
			conduct_log_time(log, column_int(response_ms, i));
		else if (!column_is_null(arrival, i))
			conduct_log_arrival(log, column_int(arrival, i));
	}
}

static Rows *
select_raters(Db *db, const Study *study, GError **error)
{
	return db_query(
	    db, error,
	    "SELECT id, rater_name(number) AS name, checks_shown, checks_failed,"
	    "   exclusion IS NOT NULL AS is_excluded, finished_at IS NOT NULL AS has_finished,"
	    "   coalesce((SELECT answer FROM background WHERE rater_id = id AND question = lower($2)), '')"
	    "     AS rater_group"
	    " FROM rater CROSS JOIN rater_checks($1, rater.id)"
	    " WHERE study_id = $1 AND has_started(rater)",
	    db_int(study->id), db_text(study->settings->group_question));
}

/* Without JavaScript there is no response time, and the time of the answer's arrival stands in for it. */
static Rows *
select_answers(Db *db, const Study *study, GError **error)
{
	return db_query(db, error,
	                "SELECT rater_id, item_id, rating, response_ms,"
	                "   CASE WHEN response_ms IS NULL AND NOT is_simulated"
	                "     THEN floor(date_part('epoch', answered_at))::int8 END AS arrival_seconds"
	                " FROM rater JOIN answer ON rater_id = rater.id WHERE study_id = $1",
	                db_int(study->id));
}

/* Three queries, because one would repeat the names of the item and the rater in every answer. */
Ratings *
study_ratings(Db *db, const Study *study, GError **error)
{
	g_autoptr(StudyItems) items = study_items_read(db, study, error);
	g_autoptr(Rows) raters = items != NULL ? select_raters(db, study, error) : NULL;
	g_autoptr(Rows) answers = raters != NULL ? select_answers(db, study, error) : NULL;

	if (answers == NULL)
		return NULL;

	g_autoptr(RatingsBuilder) builder = ratings_builder_new((const char *const *)items->columns);
	g_autoptr(GHashTable) rater_rows = g_hash_table_new(NULL, NULL);
	g_autofree guint *item_numbers = g_new0(guint, items->count + 1);
	g_autofree guint *rater_numbers = g_new0(guint, rows_count(raters) + 1);

	for (int row = 0; row < rows_count(raters); row++)
		g_hash_table_insert(rater_rows, GINT_TO_POINTER(rows_int(raters, row, "id")),
		                    GINT_TO_POINTER(row + 1));
	if (study->simulation != NULL)
		ratings_builder_mark_simulated(builder);
	add_answers(&(Reader){ study, items, raters, builder, rater_rows, item_numbers, rater_numbers }, answers);
	return ratings_builder_finish(builder, error);
}

Rows *
study_survey_amounts(Db *db, const Study *study, GError **error)
{
	return db_query(
	    db, error,
	    "SELECT respondent_name(number) AS respondent, array_to_string(amounts, ' ') AS amounts, is_excluded"
	    " FROM survey_response WHERE study = $1 ORDER BY number",
	    db_int(study->id));
}

Survey *
study_survey(Db *db, const Study *study, GError **error)
{
	Scale scale = study->settings->analysis->scale;
	g_autoptr(Survey) survey = survey_new(scale);
	g_autoptr(Rows) rows = study_survey_amounts(db, study, error);
	if (rows == NULL)
		return NULL;

	for (int row = 0; row < rows_count(rows); row++) {
		g_auto(GStrv) texts = g_strsplit(rows_text(rows, row, "amounts"), " ", -1);
		double amounts[MOST_LEVELS] = { 0 };

		for (int level = 0; level < scale_levels(scale); level++)
			amounts[level] = g_ascii_strtod(texts[level], NULL);
		if (rows_bool(rows, row, "is_excluded"))
			survey->excluded++;
		else if (!survey_add(survey, amounts, error))
			return NULL;
	}
	return g_steal_pointer(&survey);
}

cJSON *
study_flags(Db *db, const Study *study, GError **error)
{
	g_autoptr(Ratings) ratings = study_ratings(db, study, error);

	return ratings != NULL ? rater_flags_by_name(ratings, study->settings->analysis, error) : NULL;
}
