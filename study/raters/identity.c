#include "study/raters/identity.h"

#include "base/token.h"
#include "study/activity_log.h"

bool
identity_look_up(Db *db, const Study *study, const char *panel_id, Arrival *arrival, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error,
	    "SELECT (SELECT token FROM identity WHERE study_id = $1 AND lower(panel_id) = lower($2)) AS token,"
	    "   EXISTS (SELECT FROM spent_id WHERE study_id = $1 AND digest = id_digest($1, $2)) AS has_withdrawn",
	    db_int(study->id), db_text(panel_id));

	if (rows != NULL)
		*arrival = (Arrival){ g_strdup(rows_text(rows, 0, "token")), rows_bool(rows, 0, "has_withdrawn") };
	return rows != NULL;
}

void
arrival_clear(Arrival *arrival)
{
	g_clear_pointer(&arrival->token, g_free);
}

/* If two devices consent with one panel id at the same moment, the lock makes the second see the first. */
bool
identity_consent(Db *db, const Study *study, const char *token, const char *panel_id, GError **error)
{
	g_autofree char *hash = token_hash(token);
	g_autoptr(Transaction) transaction = db_begin(db, error);
	g_auto(Arrival) arrival = { 0 };

	if (transaction == NULL ||
	    !db_run(db, error, "SELECT pg_advisory_xact_lock($1, hashtext(lower($2)))", db_int(study->id),
	            db_text(panel_id)) ||
	    !identity_look_up(db, study, panel_id, &arrival, error))
		return false;
	if (arrival.token != NULL || arrival.has_withdrawn)
		return true;
	return rater_consent(db, study, token, error) &&
	       db_run(
	           db, error,
	           "INSERT INTO identity (rater_id, study_id, panel_id, token) SELECT id, study_id, $3, $4"
	           " FROM rater WHERE study_id = $1 AND token_hash = $2 AND NOT is_pilot ON CONFLICT DO NOTHING",
	           db_int(study->id), db_text(hash), db_text(panel_id), db_text(token)) &&
	       db_commit(transaction, error);
}

bool
identity_panel_id(Db *db, const Rater *rater, char **panel_id, GError **error)
{
	g_autoptr(Rows) rows =
	    db_query(db, error, "SELECT (SELECT panel_id FROM identity WHERE rater_id = $1) AS panel_id",
	             db_int(rater->id));

	*panel_id = rows != NULL ? g_strdup(rows_text(rows, 0, "panel_id")) : NULL;
	return rows != NULL;
}

bool
identity_set_email(Db *db, const Rater *rater, const char *email, GError **error)
{
	return db_run(db, error,
	              "INSERT INTO identity (rater_id, study_id, email) VALUES ($1, $2, $3)"
	              " ON CONFLICT (rater_id) DO UPDATE SET email = $3",
	              db_int(rater->id), db_int(rater->study->id), db_text(email));
}

cJSON *
identities_count(Db *db, const Study *study, GError **error)
{
	return rows_into_json(db_query(
	    db, error,
	    "SELECT json_build_object("
	    "   'panel_ids', count(panel_id) + (SELECT count(*) FROM spent_id WHERE study_id = $1),"
	    "   'emails', count(email)"
	    "     + (SELECT count(*) FROM survey_contact JOIN survey_response ON id = response WHERE study = $1))"
	    " FROM identity WHERE study_id = $1",
	    db_int(study->id)));
}

bool
identities_erase(Db *db, int study_id, GError **error)
{
	g_autoptr(Study) study = study_lock(db, study_id, error);

	if (study == NULL)
		return false;
	if (study_is_open(study) || study_is_paused(study))
		return error_set(error, ERROR_CONFLICT,
		                 "Close the study first. While it runs, the ids keep people from taking part twice.");
	return raters_check_none_under_way(db, study, "lose their way to a reward", error) &&
	       db_run(db, error,
	              "WITH raters AS (DELETE FROM identity WHERE study_id = $1),"
	              " withdrawn AS (DELETE FROM spent_id WHERE study_id = $1)"
	              " DELETE FROM survey_contact USING survey_response WHERE id = response AND study = $1",
	              db_int(study_id)) &&
	       activity_log_add(db, study_id, error, "erased all e-mail addresses and panel ids");
}
