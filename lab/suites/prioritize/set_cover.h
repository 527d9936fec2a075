/* The cheapest tests that reach a share of a goal's weight. */
#pragma once

#include "lab/suites/prioritize/ordering.h"

/*
 * Adds them to an empty order, the best first. The problem is NP-hard: if an integer program does not settle
 * it within the time, the result is the best subset found, which is no worse than the greedy one.
 * Returns whether it is proved to be the cheapest.
 */
bool order_add_cheapest(Order *order, const Goal *goal, double share, int milliseconds);
