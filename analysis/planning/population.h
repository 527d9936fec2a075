/*
 * The ratings that the assumptions stand for: family + item + rater + noise, all normal, cut into the scale's
 * levels. Its variances are found by quadrature.
 */
#pragma once

#include "analysis/planning/assumptions.h"

/* The covariance of two ratings of one origin, by what they have in common. */
typedef struct {
	double all; /* they are one rating */
	double item, family, rater;
} Covariances;

typedef struct {
	Covariances rating, severe; /* `severe` counts a rating as 1 or 0 */
	Covariances between;        /* of the one with the other */
	double severe_share;
} Population;

/* Seeded faults are rated `difference` levels above real ones, which is a part of the agreement. */
Population population_of(const Assumptions *assumptions, double difference);
