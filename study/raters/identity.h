/* E-mail addresses and panel ids. They are kept apart from the answers, and only owners see them. */
#pragma once

#include "study/raters/rater.h"

/* What a study knows of a panel id. */
typedef struct {
	char *token; /* of the rater who has it; NULL for a newcomer, and for one who withdrew */
	bool has_withdrawn;
} Arrival;

bool identity_look_up(Db *db, const Study *study, const char *panel_id, Arrival *arrival, GError **error);
void arrival_clear(Arrival *arrival);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arrival, arrival_clear)

/* As rater_consent(), but changes nothing if the id has been here before. */
bool identity_consent(Db *db, const Study *study, const char *token, const char *panel_id, GError **error);

/* Leaves `panel_id` NULL if the rater has none. */
bool identity_panel_id(Db *db, const Rater *rater, char **panel_id, GError **error);

bool identity_set_email(Db *db, const Rater *rater, const char *email, GError **error);

/* { emails, panel_ids }, the survey's addresses among them. */
cJSON *identities_count(Db *db, const Study *study, GError **error);

/* A closed study's addresses and ids, for good. In the caller's transaction. */
bool identities_erase(Db *db, int study_id, GError **error);
