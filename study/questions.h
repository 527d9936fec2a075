/*
 * A study's background questions, as the setting "questions" spells them. One with choices takes a single
 * choice, and one without a short text.
 *
 *   age: How old are you?
 *   - Under 30
 *   - 30 or over
 *   job: What is your occupation?
 */
#pragma once

#include "base/error.h"
#include "base/json.h"

#define LONGEST_BACKGROUND_ANSWER 200

/* [{ name, text, choices: [text] }]. The error completes a sentence that begins with the setting's name. */
cJSON *questions_parse(const char *source, GError **error);

bool question_accepts(const cJSON *question, const char *answer);
