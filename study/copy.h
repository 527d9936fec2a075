/* A new study with another's items, settings, texts and members, and none of its raters. */
#pragma once

#include "study/study.h"

typedef struct {
	const char *name;
	int owner;               /* an account that becomes an owner of the copy, or 0 */
	const cJSON *simulation; /* makes the copy a simulated one, which is closed; otherwise it is a draft */
} Copy;

/* Runs in the caller's transaction, and does not hold up the original's participants. */
Study *study_copy(Db *db, const Study *original, const Copy *copy, GError **error);

/* The first of NAME-SUFFIX, NAME-SUFFIX-2, ... that no study has. */
char *study_spare_name(Db *db, const Study *study, const char *suffix, GError **error);
