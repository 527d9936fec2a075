/* Turns the tests' line coverage into a suite's blocks. */
#pragma once

#include "lab/suites/prioritize/rated_suite.h"

/* `by_test` has a Coverage for each of the suite's tests. */
bool rated_suite_add_blocks(RatedSuite *suite, const GPtrArray *by_test, GError **error);
