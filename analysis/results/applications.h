/* The groups and pairs within each application, and how the applications differ from each other. */
#pragma once

#include "analysis/results/comparisons.h"
#include "analysis/results/groups.h"

typedef struct {
	const char *name;
	GroupSummary *origins; /* the faulty ones that it has; without origins, all its faults */
	guint origin_count;
	Pairs pairs;

	/* Against all other applications, with Holm's correction. */
	Estimate severity;  /* its mean rating, within origins */
	Estimate departure; /* its difference of means in the main comparison */
} Application;

typedef struct {
	Application *at; /* none, unless there are several */
	guint count;

	/* The application where that estimate is clearest, or NULL if none is shown to differ. */
	const Application *by_severity, *by_departure;
} Applications;

Applications applications_of(Arena *arena, const Dataset *data);
