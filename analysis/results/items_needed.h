/* Has the study enough items to show that two origins are equivalent? */
#pragma once

#include "analysis/comparison/comparison.h"

#define EQUIVALENCE_POWER 0.8

/* Of each origin: at today's ratings per item, and with so many that only the items' own spread is left. */
typedef struct {
	double today, unlimited;
	const char *reason;
} ItemPlan;

typedef struct {
	ItemPlan mean, severe, both; /* by the margin to be met */
} ItemsNeeded;

/* Further items are taken to come in families and applications like those of the comparison. */
ItemsNeeded items_needed(const Dataset *data, const Comparison *comparison);
