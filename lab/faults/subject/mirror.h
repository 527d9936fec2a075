#pragma once

#include "base/error.h"

#define MIRROR_MOST_DEPTH 64

/*
 * Makes `to` a copy of the file or folder `from`, with its times, and touches only what differs. Symbolic
 * links are followed, so that nothing written to the copy can reach the original. If there is no `from`,
 * there will be no `to`.
 */
bool folder_mirror(const char *from, const char *to, GError **error);
