/*
 * Simulated ratings: an item's severity, plus the rater's bias, plus noise that is larger for some raters,
 * cut into the scale's levels. A design is a Ratings whose values do not matter: build one with 0 for every
 * answer. Origin none is a control, origin real (or no origin) a real fault, and any other a seeded one.
 */
#pragma once

#include "analysis/ratings.h"
#include "analysis/settings.h"

#define SIMULATION_MAX_AGREEMENT 0.95

/* A plan assumes these too. */
#define SIMULATION_SD                                                                                        \
	0.35 /* of one origin's ratings before the cut, over the range; so every level is in use */
#define SIMULATION_RATER_SHARE 0.2 /* of the variance that is not the items' */

/* In levels: half the scale. */
static inline double
simulation_max_shift(Scale scale)
{
	return (scale.highest - scale.lowest) / 2.0;
}

/* Before the cut, in quarters of the scale from its lowest rating. */
typedef struct {
	double real_mean, seeded_mean;
	double item_sd, rater_sd, noise_sd;
	Scale scale;
	double likeness; /* the families' share of the items' variance; calibration leaves it 0 */
} Simulation;

/*
 * Finds the model in which the design's faulty items have that ICC(A,1), and seeded faults are rated `shift`
 * levels above real ones, both after the cut and on average over simulations. Fails if no model has both.
 */
bool simulation_calibrate(Simulation *simulation, Scale scale, const Ratings *design, double agreement,
                          double shift, GError **error);

/* Generates new items and raters, gives every row a rating, and marks the ratings as simulated. */
void simulation_generate(const Simulation *simulation, Ratings *design, GRand *random);

/* A standard normal random number. */
double simulation_normal(GRand *random);

/* Shares of the simulations in which the report's main comparison says so. */
typedef struct {
	double different, equivalent, at_least_as_severe;
} Power;

/*
 * Repeats the simulation, with new items and raters each time, at about 1 ms a run for 20,000 ratings. 400
 * runs give each share to within 5 points. For the power to show equivalence where it holds, calibrate with a
 * shift of 0. Leaves the design as it is. Fails if it has no two origins to compare.
 */
bool simulation_power(const Simulation *simulation, const Ratings *design, const AnalysisSettings *settings,
                      guint runs, GRand *random, Power *power, GError **error);
