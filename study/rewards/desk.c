#include "study/rewards/desk.h"

#include "study/activity_log.h"
#include "study/rewards/reward.h"

char *
desk_spell_code(const char *typed)
{
	g_autofree char *plain = g_str_to_ascii(typed, "C"); /* a phone may type full-width letters */
	GString *code = g_string_new(NULL);

	for (const char *c = plain; *c != '\0'; c++) {
		if (g_ascii_isalnum(*c))
			g_string_append_c(code, g_ascii_toupper(*c));
	}
	return g_string_free(code, false);
}

cJSON *
desk_look_up(Db *db, const Study *study, const char *code, GError **error)
{
	g_autoptr(cJSON) found =
	    db_list(db, error,
	            "SELECT holder.code, rater_id, email, panel_id, exclusion IS NOT NULL AS is_excluded,"
	            "   (SELECT coalesce(json_agg(due ORDER BY draw), '[]') FROM ("
	            "     SELECT 0 AS draw, CASE WHEN reward IS NULL THEN 'code' ELSE 'payment' END AS kind,"
	            "       cents, utc_minute(rater.paid_at) AS paid_at"
	            "     WHERE rater_id IS NOT NULL AND is_payable(rater)"
	            "     UNION ALL"
	            "     SELECT prize_draw.id, kind, NULL, utc_minute(winner.paid_at)"
	            "     FROM winner JOIN prize_draw ON prize_draw.id = draw_id"
	            "     WHERE winner.code = holder.code AND prize_draw.study_id = $1"
	            "   ) due) AS dues"
	            " FROM code_holder holder LEFT JOIN rater ON rater.id = rater_id"
	            " WHERE holder.study_id = $1 AND holder.code = $2",
	            db_int(study->id), db_text(code));

	if (found == NULL)
		return NULL;
	if (found->child == NULL) {
		error_set(error, ERROR_NOT_FOUND, "Nobody in this study has the code \"%s\".", code);
		return NULL;
	}
	for (cJSON *due = json_get(found->child, "dues")->child; due != NULL; due = due->next) {
		g_autofree char *amount = settings_amount(study->settings, json_get(due, "cents")->valueint);

		cJSON_AddStringToObject(due, "amount", amount);
	}
	return cJSON_DetachItemFromArray(found, 0);
}

/* Viewers can read the activity log, so it names no code. */
bool
desk_pay(Db *db, const Study *study, const char *code, int draw, GError **error)
{
	g_autoptr(Rows) paid =
	    db_query(db, error,
	             "WITH payment AS ("
	             "   UPDATE rater SET paid_at = now()"
	             "   WHERE study_id = $1 AND code = $2::text AND $3 = 0"
	             "     AND has_started(rater) AND paid_at IS NULL AND is_payable(rater)"
	             "   RETURNING 1"
	             " ), prize AS ("
	             "   UPDATE winner SET paid_at = now() FROM prize_draw"
	             "   WHERE id = draw_id AND study_id = $1 AND code = $2 AND id = $3 AND paid_at IS NULL"
	             "   RETURNING 1"
	             " ) TABLE payment UNION ALL TABLE prize",
	             db_int(study->id), db_text(code), db_int(draw));

	if (paid == NULL || !study_check_real(study, error))
		return false;
	if (rows_count(paid) == 0)
		return error_set(error, ERROR_CONFLICT, "Do not pay: this has been paid already, or is not due.");
	return activity_log_add(db, study->id, error, "marked a %s as paid", draw == 0 ? "code" : "prize");
}

GBytes *
desk_payments_csv(Db *db, const Study *study, GError **error)
{
	g_autoptr(Rows) rows =
	    db_query(db, error,
	             "SELECT code, email, panel_id, rater_status(rater, $2) AS status, checks_failed,"
	             "   CASE WHEN code IS NOT NULL AND reward = 'reserved'"
	             "     THEN (cents / 100.0)::numeric(12, 2) END AS payment,"
	             "   iso_8601(paid_at) AS paid_at"
	             " FROM rater CROSS JOIN rater_checks($1, rater.id) LEFT JOIN identity ON rater_id = rater.id"
	             " WHERE rater.study_id = $1 AND has_started(rater) AND num_nonnulls(code, panel_id) > 0"
	             " ORDER BY code, panel_id",
	             db_int(study->id), db_int(study->settings->idle_minutes));

	if (rows == NULL || !study_check_real(study, error) ||
	    !activity_log_add(db, study->id, error,
	                      "downloaded the list of payments, with its addresses and ids"))
		return NULL;
	return rows_to_csv(rows);
}
