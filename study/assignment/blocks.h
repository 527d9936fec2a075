/* The blocks that Flinch forms when a set names none. All this runs inside the caller's transaction. */
#pragma once

#include "study/study.h"

/* Forms blocks if the design needs them, the set named none, and the study is past its draft. */
bool blocks_form_if_needed(Db *db, int study_id, GError **error);
/* The same with the caller's random numbers, for a simulation that can be repeated. */
bool blocks_form_with(Db *db, int study_id, GRand *random, GError **error);

/* For after a change of the design or of the items in use. Does nothing once a rater has started. */
bool blocks_form_again(Db *db, int study_id, GError **error);
