/* The right answers of a screening item: a practice trial or an attention check. It is not analysed. */
#pragma once

#include "base/error.h"
#include "base/origin.h"

#define HIGHEST_RATING 4

typedef enum {
	SCREENING_NONE,
	SCREENING_PRACTICE,
	SCREENING_CHECK,
} ScreeningKind;

typedef struct {
	ScreeningKind kind;
	int lowest_right;
	int highest_right;
} AnswerKey;

/* "practice", "check", or NULL for an ordinary item. */
const char *screening_name(ScreeningKind kind);

/* Reads the cells as typed. By default, 0 is right for a control and 1 to 4 for a fault. */
bool answer_key_parse(const char *kind, const char *lowest, const char *highest, Origin origin,
                      AnswerKey *key, GError **error);
