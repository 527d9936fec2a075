/* What weakens a study's design. None of it keeps the study from opening. */
#pragma once

#include "study/study.h"

/*
 * An array of { kind, text } about the items in use. The kinds are no_controls, one_application, one_block,
 * same_pair, format and width.
 */
cJSON *study_warnings(Db *db, const Study *study, GError **error);
