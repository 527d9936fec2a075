#include "study/raters/withdrawal.h"

#include "study/activity_log.h"
#include "study/assignment/tally.h"

/* The answers, the background and the identity go with the rater's row. */
static bool
erase(Db *db, int rater_id, GError **error)
{
	return db_run(
	    db, error,
	    "WITH spent AS (INSERT INTO spent_id SELECT rater.study_id, id_digest(rater.study_id, panel_id)"
	    "    FROM identity JOIN rater ON id = rater_id WHERE id = $1"
	    "    AND panel_id IS NOT NULL AND number IS NOT NULL ON CONFLICT DO NOTHING),"
	    " gone AS (DELETE FROM rater WHERE id = $1 RETURNING *),"
	    " prizes AS (DELETE FROM winner WHERE code = (SELECT code FROM gone))"
	    " INSERT INTO withdrawal AS w SELECT study_id, 1, number,"
	    "  CASE WHEN reward = 'reserved' AND paid_at IS NOT NULL THEN cents ELSE 0 END"
	    " FROM gone WHERE number IS NOT NULL ON CONFLICT (study_id) DO UPDATE SET raters = w.raters + 1,"
	    "  highest_number = greatest(w.highest_number, excluded.highest_number),"
	    "  cents_paid = w.cents_paid + excluded.cents_paid",
	    db_int(rater_id));
}

bool
withdrawal_commit(Db *db, int study_id, int rater_id, GError **error)
{
	g_autoptr(Transaction) transaction = db_begin(db, error);
	g_autoptr(Study) study = transaction != NULL ? study_lock(db, study_id, error) : NULL;
	if (study == NULL || !study_check_real(study, error))
		return false;

	g_autoptr(Rows) rater = db_query(
	    db, error, "SELECT number IS NOT NULL, exclusion IS NULL FROM rater WHERE id = $1 FOR UPDATE",
	    db_int(rater_id));
	if (rater == NULL || rows_count(rater) == 0)
		return rater != NULL;

	bool has_started = rows_bool(rater, 0, 0);
	if (!tally_move(db, rater_id, -rows_bool(rater, 0, 1), error) || !erase(db, rater_id, error))
		return false;
	if (has_started && (!study_revise(db, study_id, error) ||
	                    !activity_log_add(db, study_id, error, "erased a rater who withdrew")))
		return false;
	return db_commit(transaction, error);
}

bool
withdrawal_commit_response(Db *db, int study_id, const char *code, GError **error)
{
	g_autoptr(Transaction) transaction = db_begin(db, error);

	return transaction != NULL && study_revise(db, study_id, error) &&
	       db_run(db, error,
	              "WITH gone AS (DELETE FROM survey_response WHERE study = $1 AND code = $2 RETURNING code),"
	              " prizes AS (DELETE FROM winner WHERE code = (TABLE gone))"
	              " INSERT INTO withdrawal AS w (study_id, developers) SELECT $1, 1 FROM gone"
	              " ON CONFLICT (study_id) DO UPDATE SET developers = w.developers + 1",
	              db_int(study_id), db_text(code)) &&
	       activity_log_add(db, study_id, error, "erased a developer who withdrew") &&
	       db_commit(transaction, error);
}

bool
withdrawal_note(Db *db, const Study *study, GStrvBuilder *notes, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error,
	    "SELECT format('%s %s%s withdrew. Their answers were erased, and are in no figure.', count, who,"
	    "  CASE WHEN count > 1 THEN 's' END)"
	    " FROM withdrawal, LATERAL (VALUES ('rater', raters), ('developer', developers)) AS gone (who, count)"
	    " WHERE study_id = $1 AND count > 0",
	    db_int(study->id));

	for (int i = 0; rows != NULL && i < rows_count(rows); i++)
		g_strv_builder_add(notes, rows_text(rows, i, 0));
	return rows != NULL;
}
