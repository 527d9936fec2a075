/* The fixed payment and its budget. */
#pragma once

#include "study/raters/rater.h"

bool reward_is_offered(const Settings *settings);

/* Whether the budget has a payment left for a newcomer, just now. */
bool reward_ask_payment_left(Db *db, const Study *study, bool *is_left, GError **error);

/*
 * Turns REWARD_WANTED into REWARD_RESERVED or REWARD_MISSED, once the rater has answered. Call it before
 * showing them any step, and outside a transaction.
 */
bool reward_settle(Db *db, Rater *rater, GError **error);

/* The rater has read that they missed the payment, and goes on for the draw, if there is one. */
bool reward_acknowledge(Db *db, const Rater *rater, GError **error);

/* Refuses settings that would take back what raters have been promised. Under the study's lock. */
bool reward_check_promises(Db *db, const Study *study, const Settings *proposed, GError **error);

/* { budget, paid, owed, held, left } as amounts, is_spent, and is_kept: there is a payment, or there was. */
cJSON *reward_totals(Db *db, const Study *study, GError **error);
