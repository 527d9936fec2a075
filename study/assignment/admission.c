#include "study/assignment/admission.h"

#include "db/array.h"
#include "study/assignment/list.h"
#include "study/assignment/screening.h"
#include "study/limit.h"

#define LOADS_FROM(tally)                                                                                                        \
	"SELECT array_agg(item_id), array_agg(ratings::int), ("                                                                      \
	"   SELECT string_agg(array_send(items[answered + 1:]), '') FROM rater"                                                      \
	"   WHERE study_id = $1 AND number IS NOT NULL AND finished_at IS NULL"                                                      \
	"     AND rater_status(rater, $2) = 'under_way' AND (answered > 0 OR NOT in_crowd OR coalesce(id = ANY ($3::int[]), true)))" \
	" FROM " tally

/* Whose claims count although they are in a crowd and have not answered: see study/raters/shared_address.h.
 */
#define EVERYONE NULL
#define NOBODY "{}"

/*
 * Each item's ratings plus its live claims. A claim is an unanswered trial of someone who is not idle, so
 * nothing needs releasing: claims lapse with time, and count again when their rater returns.
 */
static guint *
count_loads(Db *db, const Study *study, const char *counted, GError **error)
{
	int idle_minutes = study->settings->idle_minutes;
	g_autoptr(Rows) rows = study->settings->analysis->exclude_unfinished
	                           ? db_query_bytes(db, error, LOADS_FROM("usable_tally($1, true, $2)"),
	                                            db_int(study->id), db_int(idle_minutes), db_text(counted))
	                           : db_query_bytes(db, error, LOADS_FROM("tally WHERE study_id = $1"),
	                                            db_int(study->id), db_int(idle_minutes), db_text(counted));

	if (rows == NULL)
		return NULL;

	guint *load = g_new0(guint, study->item_count + 1);
	DbInts ids = db_ints(rows, 0, 0);
	DbInts ratings = db_ints(rows, 0, 1);
	DbInts claims = db_ints(rows, 0, 2);
	const Item *item;

	for (int id, count; db_ints_next(&ids, &id) && db_ints_next(&ratings, &count);) {
		if ((item = study_item(study, id)) != NULL)
			load[item - study->items] += count;
	}
	for (int id; db_ints_next(&claims, &id);) {
		if ((item = study_item(study, id)) != NULL)
			load[item - study->items]++;
	}
	return load;
}

static bool
has_room(const Study *study, const guint *load)
{
	guint target = study->settings->target_ratings;

	for (guint i = 0; i < study->pool->count; i++) {
		if (target == 0 || load[i] < target)
			return true;
	}
	return false;
}

Admission
admission_check(Db *db, const Study *study, GError **error)
{
	if (!study_is_open(study))
		return ADMISSION_CLOSED;
	if (study->settings->target_ratings == 0)
		return ADMISSION_GRANTED;

	g_autofree guint *load = count_loads(db, study, NOBODY, error);
	if (load == NULL)
		return ADMISSION_FAILED;
	return has_room(study, load) ? ADMISSION_GRANTED : ADMISSION_FULL;
}

GArray *
admission_new_list(const Study *study, const guint *load, GRand *random)
{
	GArray *list = study->settings->design == DESIGN_BLOCKS && study->has_blocks
	                   ? list_from_block(study->pool, load, random)
	                   : list_balanced(study->pool, load, study->settings->trials, random);

	list_shuffle(study->pool, list, random);
	return list;
}

GString *
admission_item_ids(const Study *study, const GArray *list)
{
	GString *ids = db_array_new();

	for (guint i = 0; i < list->len; i++)
		db_array_add_int(ids, study->items[g_array_index(list, guint, i)].id);
	return ids;
}

static bool
give_list(Db *db, const Study *study, const Start *start, const guint *load, GError **error)
{
	g_autoptr(GArray) list = admission_new_list(study, load, start->random);

	screening_add_to_list(study, list, start->random);

	g_autoptr(GString) ids = admission_item_ids(study, list);
	g_autoptr(Rows) given =
	    db_query(db, error,
	             "UPDATE rater SET items = $3, practice = $4::int, started_at = now(), active_at = now(),"
	             "  number = CASE WHEN NOT is_pilot THEN raters_started($2) + 1 END"
	             " WHERE id = $1 AND items IS NULL RETURNING id",
	             db_int(start->rater->id), db_int(study->id), db_text(ids->str),
	             db_int(screening_count(study, SCREENING_PRACTICE)));

	return given != NULL &&
	       (rows_count(given) == 0 || enrolment_store(db, start->rater, start->enrolment, error));
}

/* The answer that reaches a limit closes the study a moment later, unless its server stops in between. */
static Admission
check_limits(Db *db, Transaction *transaction, const Study *study, GError **error)
{
	Limit limit = limit_reached(db, study, error);

	if (limit == LIMIT_AHEAD)
		return ADMISSION_GRANTED;
	return limit != LIMIT_UNKNOWN && limit_enforce(db, study->id, error) && db_commit(transaction, error)
	           ? ADMISSION_CLOSED
	           : ADMISSION_FAILED;
}

Admission
admission_start(Db *db, const Start *start, GError **error)
{
	const Rater *rater = start->rater;

	if (rater->trials > 0)
		return ADMISSION_GRANTED;

	g_autoptr(Transaction) transaction = db_begin(db, error);
	g_autoptr(Study) study = transaction != NULL ? study_lock(db, rater->study->id, error) : NULL;
	if (study == NULL)
		return ADMISSION_FAILED;
	if (start->stamp != NULL && !g_str_equal(start->stamp, study->guide_stamp))
		return ADMISSION_OUTDATED;
	if (study->pool->count == 0 || (!study_is_open(study) && !rater->is_pilot))
		return ADMISSION_CLOSED;

	Admission admission = rater->is_pilot ? ADMISSION_GRANTED : check_limits(db, transaction, study, error);
	if (admission != ADMISSION_GRANTED)
		return admission;

	g_autofree guint *load = count_loads(db, study, EVERYONE, error);
	if (load != NULL && !has_room(study, load)) {
		g_free(load);
		load = count_loads(db, study, start->neighbours, error);
	}
	if (load == NULL)
		return ADMISSION_FAILED;
	if (!has_room(study, load) && !rater->is_pilot)
		return ADMISSION_FULL;
	if (!give_list(db, study, start, load, error) || !db_commit(transaction, error))
		return ADMISSION_FAILED;
	return ADMISSION_GRANTED;
}
