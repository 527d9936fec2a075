#include "study/rewards/prize.h"

#include "base/text.h"
#include "db/array.h"
#include "study/activity_log.h"
#include "study/raters/rater.h"
#include "study/raters/roster.h"

#include <sodium.h>

/* A skipped fault was not marked. Exclusion is the researcher's answer to one who calls every page faulty. */
#define ACCURATE                                                                                                    \
	"accurate AS (SELECT code, faults, controls, false_alarms FROM rater, LATERAL ("                                \
	"  SELECT count(*) FILTER (WHERE NOT is_control) AS faults, count(*) FILTER (WHERE is_control) AS controls,"    \
	"   count(*) FILTER (WHERE is_control AND rating > 0) AS false_alarms,"                                         \
	"   count(*) FILTER (WHERE NOT is_control AND rating > 0) AS marked"                                            \
	"  FROM (SELECT rating, item_id IN (SELECT id FROM item WHERE study_id = $1 AND origin = 'none') AS is_control" \
	"   FROM counted_answer WHERE rater_id = rater.id OFFSET 0) answers) counts"                                    \
	" WHERE study_id = $1 AND number IS NOT NULL AND code IS NOT NULL AND exclusion IS NULL"                        \
	"  AND reward IS DISTINCT FROM 'declined' AND marked = faults AND faults > 0)"

#define ENTRANTS                                                                                             \
	ACCURATE                                                                                                 \
	", eligible (kind, code) AS (SELECT 'accuracy', code::text FROM accurate"                                \
	"  UNION ALL SELECT 'prize', code FROM rater"                                                            \
	"   WHERE study_id = $1 AND number IS NOT NULL AND code IS NOT NULL AND reward IN ('draw', 'missed')"    \
	"  UNION ALL SELECT 'survey', code FROM survey_response JOIN survey_contact ON response = id"            \
	"   WHERE study = $1 AND NOT is_excluded),"                                                              \
	" entrant AS (TABLE eligible EXCEPT"                                                                     \
	"  SELECT kind, code FROM prize_draw JOIN winner ON draw_id = id WHERE study_id = $1)"

/* The first steps of a Fisher-Yates shuffle. */
static GString *
pick_winners(const Rows *entrants, int winners)
{
	int count = rows_count(entrants);
	g_autofree int *hat = g_new(int, count);
	GString *codes = db_array_new();

	for (int i = 0; i < count; i++)
		hat[i] = i;
	for (int left = count; left > count - winners; left--) {
		int *ticket = &hat[randombytes_uniform(left)];

		db_array_add_text(codes, rows_text(entrants, *ticket, 0));
		*ticket = hat[left - 1];
	}
	return codes;
}

static bool
check_round(Db *db, const Study *study, const PrizeDraw *draw, GError **error)
{
	g_autoptr(Rows) rows =
	    db_query(db, error, "SELECT count(*) FROM prize_draw WHERE study_id = $1 AND kind = $2",
	             db_int(study->id), db_text(draw->kind));

	if (rows == NULL)
		return false;
	if (draw->round != rows_int(rows, 0, 0) + 1)
		return error_set(error, ERROR_CONFLICT, "This draw has been made already. Its winners stand below.");
	if (draw->round > 1 && (text_is_blank(draw->reason) || g_utf8_strlen(draw->reason, -1) > LONGEST_REASON))
		return error_set(error, ERROR_INVALID,
		                 "Give a reason for drawing again, of up to %d characters. It stays on record.",
		                 LONGEST_REASON);
	return true;
}

bool
prize_draw(Db *db, int study_id, const PrizeDraw *draw, GError **error)
{
	g_autoptr(Study) study = study_lock(db, study_id, error);

	if (study == NULL || !study_check_real(study, error) || !check_round(db, study, draw, error))
		return false;
	if (study_is_open(study) || study_is_paused(study))
		return error_set(error, ERROR_CONFLICT, "Close the study first, so that everyone is in the draw.");
	if (!g_str_equal(draw->kind, "survey") && !raters_check_none_under_way(db, study, "miss the draw", error))
		return false;

	g_autoptr(Rows) entrants =
	    db_query(db, error, "WITH " ENTRANTS " SELECT code FROM entrant WHERE kind = $2", db_int(study_id),
	             db_text(draw->kind));
	if (entrants == NULL)
		return false;

	int count = rows_count(entrants);
	if (count == 0)
		return error_set(error, ERROR_CONFLICT, "Nobody is in this draw.");
	if (draw->winners < 1 || draw->winners > MIN(count, MOST_WINNERS))
		return error_set(error, ERROR_INVALID, "Draw from 1 to %d winners.", MIN(count, MOST_WINNERS));

	g_autoptr(GString) codes = pick_winners(entrants, draw->winners);
	const char *reason = draw->round > 1 ? draw->reason : NULL;

	return db_run(
	           db, error,
	           "WITH made AS (INSERT INTO prize_draw (study_id, kind, round, reason, entrants, winners, actor)"
	           "  VALUES ($1, $2, $3::int, $4, $5::int, $6::int, $7) RETURNING id)"
	           " INSERT INTO winner (draw_id, code) SELECT id, unnest($8::text[]) FROM made",
	           db_int(study_id), db_text(draw->kind), db_int(draw->round), db_text(reason), db_int(count),
	           db_int(draw->winners), db_text(db_actor(db)), db_text(codes->str)) &&
	       activity_log_add(db, study_id, error, "drew %d of %d in round %d of the %s draw%s%s",
	                        draw->winners, count, draw->round, draw->kind, reason != NULL ? ": " : "",
	                        reason != NULL ? reason : "");
}

cJSON *
prizes_list(Db *db, const Study *study, GError **error)
{
	return db_list(
	    db, error,
	    "WITH " ENTRANTS
	    ", drawn AS (SELECT kind, round, actor, reason, entrants, winners - count(code) AS withdrawn,"
	    "   coalesce(json_agg(json_build_object('code', code, 'email', email, 'panel_id', panel_id,"
	    "    'is_paid', winner.paid_at IS NOT NULL) ORDER BY code) FILTER (WHERE code IS NOT NULL), '[]') AS winners,"
	    "   " SQL_MINUTE(
	        "at") " AS at FROM prize_draw LEFT JOIN winner ON draw_id = id"
	              "  LEFT JOIN code_holder USING (study_id, code) WHERE study_id = $1 GROUP BY id)"
	              " SELECT * FROM (SELECT kind, prize, (SELECT count(*) FROM entrant WHERE kind = k.kind) AS entrants,"
	              "   (SELECT count(*) + 1 FROM drawn WHERE kind = k.kind) AS next_round,"
	              "   (SELECT coalesce(json_agg(drawn ORDER BY round), '[]') FROM drawn WHERE kind = k.kind) AS draws"
	              "  FROM (VALUES ('prize', $2), ('accuracy', $3), ('survey', '')) AS k (kind, prize)) kinds"
	              " WHERE prize <> '' OR next_round > 1 OR (kind = 'survey' AND entrants > 0)",
	    db_int(study->id), db_text(study->settings->prize), db_text(study->settings->accuracy_prize));
}

cJSON *
prize_accurate_raters(Db *db, const Study *study, GError **error)
{
	return db_list(db, error, "WITH " ACCURATE " SELECT * FROM accurate ORDER BY false_alarms DESC, code",
	               db_int(study->id));
}
