#include "study/raters/roster.h"

#include "base/text.h"
#include "study/activity_log.h"
#include "study/assignment/tally.h"
#include "study/limit.h"
#include "study/results/study_ratings.h"

#define STARTED_AT SQL_MINUTE("started_at")

static cJSON *
list_page(Db *db, const Study *study, const char *flags, int first, int count, GError **error)
{
	return db_list(
	    db, error,
	    "SELECT number, rater_name(number) AS name, rater_status(rater, $2) AS status,"
	    "  CASE WHEN NOT is_simulated THEN extract(epoch FROM finished_at - started_at) / 60 END AS minutes,"
	    "  cardinality(items) - (SELECT count(*) FROM item WHERE screening IS NOT NULL AND id = ANY (items)) AS trials,"
	    "  seen AS answered, skipped, mean, control_mean,"
	    "  median_seconds, checks_shown, checks_failed, $5::jsonb -> rater_name(number) AS flags, exclusion,"
	    "  " STARTED_AT " AS started_at FROM rater CROSS JOIN rater_checks($1, rater.id), LATERAL ("
	    "  SELECT count(*) AS seen, count(*) - count(rating) AS skipped, avg(rating) AS mean,"
	    "    avg(rating) FILTER (WHERE item_id IN"
	    "      (SELECT id FROM item WHERE study_id = $1 AND origin = 'none')) AS control_mean,"
	    "    percentile_cont(0.5) WITHIN GROUP (ORDER BY response_ms) / 1000 AS median_seconds"
	    "  FROM counted_answer WHERE rater_id = rater.id) answers"
	    " WHERE study_id = $1 AND number >= $3 AND number < $3::int8 + $4 ORDER BY number",
	    db_int(study->id), db_int(study->settings->idle_minutes), db_int(first), db_int(count),
	    db_text(flags));
}

static cJSON *
list_flagged(Db *db, const Study *study, const char *flags, GError **error)
{
	return db_list(db, error,
	               "SELECT number, rater_name(number) AS name FROM rater"
	               " WHERE study_id = $1 AND $2::jsonb ? rater_name(number) ORDER BY number",
	               db_int(study->id), db_text(flags));
}

cJSON *
roster_read(Db *db, const Study *study, int first, int count, cJSON **flagged, GError **error)
{
	g_autoptr(cJSON) flags = study_flags(db, study, error);
	g_autofree char *json = flags != NULL ? cJSON_PrintUnformatted(flags) : NULL;

	*flagged = json != NULL ? list_flagged(db, study, json, error) : NULL;
	return *flagged != NULL ? list_page(db, study, json, first, count, error) : NULL;
}

cJSON *
roster_count(Db *db, const Study *study, GError **error)
{
	return rows_into_json(
	    db_query(db, error,
	             "SELECT json_build_object('started', count(*), 'excluded', count(exclusion),"
	             "  'last_number', coalesce(max(number), 0))"
	             " FROM rater WHERE study_id = $1 AND number IS NOT NULL",
	             db_int(study->id)));
}

/* A NULL reason includes the rater. The study's new revision tells that its results have changed. */
static bool
set_exclusion(Db *db, int study_id, int number, const char *reason, GError **error)
{
	g_autoptr(Study) study = study_lock(db, study_id, error);
	g_autoptr(Rows) rater = study != NULL ? db_query(db, error,
	                                                 "SELECT id, rater_name(number), exclusion FROM rater"
	                                                 " WHERE study_id = $1 AND number = $2 FOR NO KEY UPDATE",
	                                                 db_int(study_id), db_int(number))
	                                      : NULL;
	if (rater == NULL || !study_check_real(study, error))
		return false;
	if (rows_count(rater) == 0)
		return error_set(error, ERROR_NOT_FOUND, "The study \"%s\" has no such rater.", study->name);

	int id = rows_int(rater, 0, 0);
	const char *name = rows_text(rater, 0, 1);
	const char *before = rows_text(rater, 0, 2);
	int change = (reason == NULL) - (before == NULL);

	if (g_strcmp0(before, reason) == 0)
		return true;
	return db_run(db, error, "UPDATE rater SET exclusion = $2 WHERE id = $1", db_int(id), db_text(reason)) &&
	       tally_move(db, id, change, error) && study_revise(db, study_id, error) &&
	       (reason != NULL ? activity_log_add(db, study_id, error, "excluded the rater %s: %s", name, reason)
	                       : activity_log_add(db, study_id, error, "included the rater %s again", name));
}

char *
exclusion_reason(const char *typed, GError **error)
{
	g_autofree char *text = g_strstrip(text_compose(typed != NULL ? typed : ""));

	if (text_is_blank(text))
		error_set(error, ERROR_INVALID, "Give a reason for the exclusion. The report will state it.");
	else if (g_utf8_strlen(text, -1) > LONGEST_REASON)
		error_set(error, ERROR_INVALID, "Shorten the reason to %d characters.", LONGEST_REASON);
	else
		return g_steal_pointer(&text);
	return NULL;
}

bool
roster_exclude(Db *db, int study_id, int number, const char *reason, GError **error)
{
	g_autofree char *text = exclusion_reason(reason, error);

	return text != NULL && set_exclusion(db, study_id, number, text, error);
}

bool
roster_include(Db *db, int study_id, int number, GError **error)
{
	return set_exclusion(db, study_id, number, NULL, error) && limit_enforce(db, study_id, error);
}
