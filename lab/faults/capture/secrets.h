/* Keeps what a recording holds in confidence out of a set, which participants see and papers publish. */
#pragma once

#include "lab/faults/replay/replay.h"

/*
 * The reply with stars for the passwords that the visit typed, which a stack trace or a dump may print, and
 * with a fixed name for the scratch copy, whose own would tell one run's items from another's.
 */
Reply *secrets_hide_in_reply(const Reply *reply, const Visit *visit, const App *app);

/* The address with "…" for its tokens, keys and passwords. */
char *secrets_hide_in_address(const char *target);
