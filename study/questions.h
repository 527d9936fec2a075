/*
 * A study's background questions, as written in the setting "questions". A question with choices is answered
 * by one of them, and any other by a short text.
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

/* [{ name, text, choices: [text] }]. The error says what the text must be: "at most 30 questions". */
cJSON *questions_parse(const char *source, GError **error);

bool question_accepts(const cJSON *question, const char *answer);
