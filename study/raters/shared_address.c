#include "study/raters/shared_address.h"

bool
shared_address_mark(Db *db, const Rater *rater, GError **error)
{
	return db_run(db, error, "UPDATE rater SET shares_address = true WHERE id = $1", db_int(rater->id));
}

/*
 * FOR UPDATE checks each row again, so a rater who answers at this moment is kept. So is the last to have
 * started, or their number would be given twice.
 */
bool
shared_address_delete_silent(Db *db, GError **error)
{
	return db_run(db, error,
	              "WITH unanswered AS ("
	              "   SELECT id, row_number() OVER (PARTITION BY study_id ORDER BY id) AS place FROM rater"
	              "   WHERE answered = 0 AND NOT is_pilot AND NOT is_simulated"
	              " ) DELETE FROM rater WHERE id = ANY (ARRAY("
	              "   SELECT id FROM rater WHERE id = ANY (ARRAY(SELECT id FROM unanswered WHERE place > $1))"
	              "     AND answered = 0 AND coalesce(active_at, consented_at) < now() - interval '1 day'"
	              "     AND number IS DISTINCT FROM raters_started(study_id)"
	              "   LIMIT $1 FOR UPDATE SKIP LOCKED))",
	              db_int(MOST_SILENT_RATERS));
}
