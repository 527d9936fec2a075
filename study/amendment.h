/* What changed in a study after it opened. Nothing changes the meaning of its answers without a trace here.
 */
#pragma once

#include "study/study.h"

typedef enum {
	AMENDED_ANALYSIS,
	AMENDED_SETTING,
	AMENDED_TEXT,
	AMENDED_CONSENT, /* the subject is the new version's number */
	AMENDED_ITEM,    /* it is "retired" or "restored" afterwards */
} AmendmentKind;

typedef struct {
	AmendmentKind kind;
	const char *subject;
	const char *before;
	const char *after;
} Amendment;

/* In the caller's transaction, which holds the study's lock. A draft keeps no history. */
bool amendment_add(Db *db, const Study *study, const Amendment *amendment, GError **error);

/* Sentences for the report: when the analysis settings were fixed, and each change that bears on the results.
 */
bool amendment_notes(Db *db, const Study *study, GStrvBuilder *notes, GError **error);

/* The texts that were replaced, newest first: { subject, text, until, raters }. */
cJSON *amendment_earlier_texts(Db *db, const Study *study, GError **error);

/* Whether a rater has started, which freezes the items, the design and the scale. Pilots do not count. */
bool study_ask_frozen(Db *db, const Study *study, bool *is_frozen, GError **error);

/* The settings that are frozen now, as an object whose keys are paths such as "wording.level0". */
cJSON *study_frozen_settings(Db *db, const Study *study, GError **error);

/* "from 5 to 8", for the log and the report. */
char *amendment_describe(const char *before, const char *after);
