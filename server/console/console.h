/* The console's handlers, by file. */
#pragma once

#include "server/routes.h"

/* sign_in.c */
Handler sign_in_get, sign_in_post, sign_out_post, join_get, join_post;

/* Answers with a redirect that carries a new session. */
Response *begin_session(Request *request, const Account *account, const char *destination, GError **error);

/* account.c */
Handler account_get, password_post, token_post, revoke_post;

/* studies.c */
Handler studies_get, studies_post;

/* watch.c */
Handler watch_get;

/* raters.c */
Handler raters_get, exclude_post, include_post;

/* survey.c */
Handler responses_get, response_exclude_post, response_include_post;

/* rewards.c */
Handler rewards_get, draw_post, payments_get, erase_post;

/* desk.c */
Handler desk_get, pay_post, desk_withdraw_post;

/* results.c */
Handler results_get;

/* copy.c */
Handler copy_get, copy_post, simulate_post;

/* overview.c */
Handler overview_get, open_post, pause_post, close_post, pilot_post, delete_get, delete_post;
Handler set_get, template_get;

/* items.c */
Handler items_get, item_get, item_post, screening_post, retire_post, restore_post, remove_post, file_get;

/* configure.c */
Handler settings_get, settings_post, texts_get, texts_post;

/* people.c */
Handler people_get, invite_post, uninvite_post, member_post;

/* log.c */
Handler log_get;
