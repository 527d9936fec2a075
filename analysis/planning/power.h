/*
 * The chances of the verdicts of analysis/comparison/, in a study whose lists are balanced. They follow the
 * error that estimator.c reports, which is larger than the true one where it is cautious. After a change
 * there, run tests/analysis/planning/power_test with "-m slow".
 */
#pragma once

#include "analysis/planning/population.h"

typedef struct {
	double real, seeded;
	double ratings_per_item, raters;
} StudySize;

/* That the test of the means finds a true `difference`. The verdict's other two tests add about a point. */
double power_to_differ(const Assumptions *assumptions, const Population *population, StudySize size,
                       double difference);

/* That origins which do not differ are shown to be within both margins. */
double power_to_be_equivalent(const Assumptions *assumptions, const Population *population, StudySize size);
