/* How severe each fault is, from a table with the columns fault and severity, or from an export's items.csv.
 */
#pragma once

#include "base/error.h"

#define SEVERE_FROM 2.5 /* a mean rating that rounds to level 3 or 4 */
#define MOST_SEVERITY 1e15

/*
 * From a fault's name to a double. A fault that several items show is as bad as the worst of them, and
 * controls are left out. Sets `simulated` if the table says so.
 */
GHashTable *fault_severities_load(const char *path, bool *simulated, GError **error);
