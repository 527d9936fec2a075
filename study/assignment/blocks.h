/* The blocks that Flinch deals when a set names none. All this runs inside the caller's transaction. */
#pragma once

#include "study/study.h"

/* Deals blocks if the design needs them, the set named none, and the study is past its draft. */
bool blocks_settle(Db *db, int study_id, GError **error);
bool blocks_settle_with(Db *db, int study_id, GRand *random, GError **error);

/* Dealt blocks follow the design and the items in use, until the first rater starts. */
bool blocks_form_again(Db *db, int study_id, GError **error);
