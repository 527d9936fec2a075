/* The handlers that routes.c lists, by file. */
#pragma once

#include "server/routes.h"

/* welcome.c */
Handler welcome_get, consent_post, declined_get, pilot_get;

/* start.c */
Handler start_post;

/* finish.c */
Handler withdraw_get, withdraw_post, withdrawn_get;

/* step.c */
Handler step_get, instructions_get, unpaid_post, feedback_get, screenshot_get, answer_post;
BatchHandler answers_commit;

/* survey.c */
Handler survey_get, survey_post, survey_thanks_get;

/* assets.c */
Handler asset_get;

/* The address that static/ is served under. It changes with the files, so browsers may keep them for good. */
const char *assets_address(void);

/* site.c */
Handler home_get, health_get;

/* error.c */
int error_status(const GError *error);
Response *error_response(const Request *request, const GError *error);
