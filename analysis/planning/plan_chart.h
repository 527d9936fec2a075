#pragma once

#include "analysis/planning/plan.h"

/* Power, or each item's reliability, against cost, as SVG. NULL if no cost gives any. */
GString *plan_chart(const Plan *plan);
