/* The developer survey from a table: a column for each level, such as level0, and optionally excluded and
 * simulated. */
#pragma once

#include "analysis/survey.h"

/* `name` is the file's, for messages. */
Survey *survey_read(const char *name, GBytes *content, Scale scale, GError **error);
