/* The developer survey from a table: level0 to level4, and optionally excluded and simulated. */
#pragma once

#include "analysis/survey.h"

/* "level0" to "level4", and NULL. */
extern const char *const SURVEY_LEVEL_NAMES[LEVELS + 1];

/* `name` is the file's, for messages. */
Survey *survey_read(const char *name, GBytes *content, GError **error);
