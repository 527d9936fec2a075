#include "study/simulation/simulated_raters.h"

#include "db/array.h"
#include "study/assignment/admission.h"

static void
rater_clear(void *rater)
{
	g_array_unref(((SimulatedRater *)rater)->list);
}

GArray *
simulated_raters_new(const Study *study, guint count, double drop_out, GRand *random)
{
	GArray *raters = g_array_new(false, false, sizeof(SimulatedRater));
	g_autofree guint *load = g_new0(guint, study->pool->count);

	g_array_set_clear_func(raters, rater_clear);
	while (raters->len < count) {
		GArray *list = admission_new_list(study, load, random);
		bool stops = g_rand_double(random) < drop_out;
		SimulatedRater rater = { list, stops ? (guint)g_rand_int_range(random, 0, list->len) : list->len };
		bool counts = !stops || !study->settings->analysis->exclude_unfinished;

		for (guint i = 0; counts && i < rater.answered; i++)
			load[g_array_index(list, guint, i)]++;
		g_array_append_val(raters, rater);
	}
	return raters;
}

Ratings *
simulated_raters_design(const Study *study, const StudyItems *items, const GArray *raters, GError **error)
{
	g_autoptr(RatingsBuilder) builder = ratings_builder_new((const char *const *)items->columns);

	for (guint i = 0; i < study->pool->count; i++) /* so that their numbers are their places in the pool */
		study_item_add(study_items_by_id(items, study->items[i].id), builder);
	for (guint i = 0; i < raters->len; i++) {
		const SimulatedRater *rater = &g_array_index(raters, SimulatedRater, i);
		g_autofree char *number = g_strdup_printf("%u", i + 1);
		guint index = ratings_builder_rater(builder, number);

		for (guint trial = 0; trial < rater->answered; trial++)
			ratings_builder_add(builder, index, g_array_index(rater->list, guint, trial), 0, 0);
	}
	return ratings_builder_finish(builder, error);
}

/*
 * The token hashes and codes have a form that no real one has. An active_at of -infinity makes an unfinished
 * rater count as abandoned.
 */
static bool
store_raters(Db *db, const Study *study, const GArray *raters, GError **error)
{
	g_autoptr(GString) lists = db_array_new();
	g_autoptr(GString) answered = db_array_new();

	for (guint i = 0; i < raters->len; i++) {
		const SimulatedRater *rater = &g_array_index(raters, SimulatedRater, i);
		g_autoptr(GString) ids = admission_item_ids(study, rater->list);

		db_array_add_text(lists, ids->str);
		db_array_add_int(answered, rater->answered);
	}
	return db_run(db, error,
	              "INSERT INTO rater (id, study_id, is_simulated, token_hash, consent_version, number, items,"
	              "   answered, started_at, active_at, finished_at, code) OVERRIDING SYSTEM VALUE"
	              " SELECT id, $1, true, 'simulated ' || id, $2, number, items, answered, now(), '-infinity',"
	              "   CASE answered WHEN cardinality(items) THEN now() END,"
	              "   CASE answered WHEN cardinality(items) THEN lpad(to_hex(id), 8, 's') END"
	              " FROM ("
	              "   SELECT nextval('rater_id_seq') AS id, list::int[] AS items, answered, number"
	              "   FROM unnest($3::text[], $4::int[]) WITH ORDINALITY AS given (list, answered, number)"
	              " ) raters",
	              db_int(study->id), db_int(study->consent_version), db_text(lists->str),
	              db_text(answered->str));
}

static bool
store_ratings(Db *db, const Study *study, const StudyItems *items, const Ratings *ratings, GError **error)
{
	g_autoptr(GString) numbers = db_array_new();
	g_autoptr(GString) ids = db_array_new();
	g_autoptr(GString) values = db_array_new();

	for (const Rating *row = ratings->rows; row != ratings->rows + ratings->count; row++) {
		db_array_add_int(numbers, g_ascii_strtoll(ratings->raters[row->rater], NULL, 10));
		db_array_add_int(ids, study_items_by_name(items, ratings->items[row->item].name)->id);
		db_array_add_int(values, row->value);
	}
	return db_run(
	    db, error,
	    "WITH stored AS ("
	    "   INSERT INTO answer (rater_id, position, item_id, rating)"
	    "   SELECT id, array_position(items, item_id) AS position, item_id, rating"
	    "   FROM unnest($2::int[], $3::int[], $4::smallint[]) AS given (number, item_id, rating),"
	    "     LATERAL (SELECT id, items FROM rater WHERE study_id = $1 AND number = given.number) rater"
	    "   ORDER BY id, position RETURNING item_id"
	    " ) INSERT INTO tally (item_id, study_id, ratings)"
	    " SELECT item_id, $1, count(*) FROM stored GROUP BY item_id"
	    " ON CONFLICT (item_id) DO UPDATE SET ratings = excluded.ratings",
	    db_int(study->id), db_text(numbers->str), db_text(ids->str), db_text(values->str));
}

bool
simulated_raters_store(Db *db, const Study *study, const StudyItems *items, const GArray *raters,
                       const Ratings *ratings, GError **error)
{
	return store_raters(db, study, raters, error) && store_ratings(db, study, items, ratings, error);
}
