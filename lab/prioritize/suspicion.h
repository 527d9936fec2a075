/* Carries the severity of faults over to the code that is suspected of them. */
#pragma once

#include "lab/prioritize/rated_suite.h"

/*
 * Adds to `weights`, by block, a fault's severity. Its lines share that in proportion to Tarantula's
 * suspiciousness (Jones, Harrold and Stasko 2002) above one half, which is that of a line that every test
 * runs. If no line is above it, they share it by their suspiciousness itself. Tests that were not tried are
 * left out.
 */
void suspicion_add(const RatedSuite *suite, guint fault, double *weights);
