/* The report's questions, with their answers in words. */
#pragma once

#include "base/json.h"

/*
 * Adds `findings`, and each again as q1, q2 and so on: { number, question, answer, detail, more, terms }. The
 * answer is one plain sentence, and the detail has its statistics. `terms` explains those that it is the
 * first to use.
 */
void findings_add(cJSON *view, bool has_ratings);
