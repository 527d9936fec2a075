#include "study/assignment/tally.h"

/* A statement of its own, so that it sees the answers that committed while we waited for the rater's lock. */
bool
tally_move(Db *db, int rater_id, int by, GError **error)
{
	return db_run(db, error,
	              "UPDATE tally SET ratings = ratings + $2 WHERE item_id = ANY (ARRAY("
	              "   SELECT item_id FROM tally JOIN answer USING (item_id)"
	              "   WHERE rater_id = $1 AND rating IS NOT NULL"
	              "   ORDER BY item_id FOR NO KEY UPDATE OF tally))",
	              db_int(rater_id), db_int(by));
}
