/* Ranks that allow for ties. */
#pragma once

#include <glib.h>

/* Ranks run from 1, and equal values share the mean of theirs. No NANs. O(count) with few distinct values. */
void replace_by_midranks(double *values, guint count);
