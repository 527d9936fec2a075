/* What a rater says of themselves as they start. */
#pragma once

#include "study/raters/rater.h"

typedef struct {
	Reward reward;
	char *email;       /* or NULL */
	cJSON *background; /* the answers by their questions' names */
} Enrolment;

void enrolment_clear(Enrolment *enrolment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Enrolment, enrolment_clear)

/* In the transaction that gives the rater their list. Of a pilot, only the choice of reward is kept. */
bool enrolment_store(Db *db, const Rater *rater, const Enrolment *enrolment, GError **error);
