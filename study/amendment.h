/* What changed in a study after it opened. The report lists these amendments.
 */
#pragma once

#include "study/study.h"

typedef enum {
	AMENDED_ANALYSIS,
	AMENDED_SETTING,
	AMENDED_TEXT,
	AMENDED_CONSENT, /* the subject is the new version's number */
	AMENDED_ITEM,    /* `after` is "retired" or "restored" */
} AmendmentKind;

typedef struct {
	AmendmentKind kind;
	const char *subject;
	const char *before;
	const char *after;
} Amendment;

/* In the caller's transaction, which holds the study's lock. A draft's changes are not recorded. */
bool amendment_add(Db *db, const Study *study, const Amendment *amendment, GError **error);

/* Sentences for the report: when the analysis settings were fixed, and each change that bears on the results.
 */
bool amendment_notes(Db *db, const Study *study, GStrvBuilder *notes, GError **error);

/* The texts that were replaced, newest first: { subject, text, until, raters }. */
cJSON *amendment_earlier_texts(Db *db, const Study *study, GError **error);

/* Whether a rater has started, which freezes the items, the design and the scale. Pilots do not count. */
bool study_ask_frozen(Db *db, const Study *study, bool *is_frozen, GError **error);

/* "from 5 to 8", for the log and the report. */
char *amendment_describe(const char *before, const char *after);
