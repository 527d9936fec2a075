/* The names of Sprenkle's oracles: a base, and after it an option for each thing to overlook. */
#pragma once

#include "lab/oracles/page/view.h"

/* Those that the paper names, ending in NULL. */
extern const char *const ORACLE_NAMES[];

/* Reads a name in lower case, such as "tags-closing-style". */
bool oracle_name_to_filter(const char *name, Filter *filter, GError **error);
