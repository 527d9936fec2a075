/* Paying people by their codes. All of this is for owners only. */
#pragma once

#include "study/study.h"

/* A typed code in the form in which codes are issued: capitals and digits alone. */
char *desk_spell_code(const char *typed);

/*
 * { code, rater_id, email, panel_id, is_excluded, dues: [{ draw, kind, amount, paid_at }] }. A due is the
 * payment, whose `draw` is 0, or a prize. In a study without rewards, the code itself is due once.
 */
cJSON *desk_look_up(Db *db, const Study *study, const char *code, GError **error);

/* Fails if that due is paid already. In the caller's transaction. */
bool desk_pay(Db *db, const Study *study, const char *code, int draw, GError **error);

/* A table of all who have a code or a panel id, by code, for paying them in bulk. */
GBytes *desk_payments_csv(Db *db, const Study *study, GError **error);
