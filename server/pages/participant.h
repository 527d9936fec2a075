/* What all of a participant's pages share. */
#pragma once

#include "server/pages/pages.h"
#include "study/admission.h"

/* The context of templates/participant/. Without a study, it has the default wording. */
cJSON *participant_context(const Study *study);

/* The same, for the pages at a rater's own address. */
cJSON *rater_context(const Rater *rater, const char *token);

/* A page of a heading and a text, given as keys of the wording. */
cJSON *notice_context(const Study *study, const char *heading, const char *text);
void notice_add(cJSON *context, const char *heading, const char *text);

/* Tells a newcomer why they cannot start. NULL for ADMISSION_FAILED, whose error is set already. */
Response *refusal_response(const Study *study, Admission admission, int status);

/* The address that always leads a rater to their current step. */
char *rater_address(const Study *study, const char *token);
