/* Tests as sessions to replay. */
#pragma once

#include "lab/result/result.h"
#include "lab/suites/graph/suite.h"

/*
 * Adds sessions/test-NNN.har for each test that has a request, and removes those of an earlier run from the
 * folder, which would be replayed too. Returns how many it added.
 */
guint suite_add_sessions(Result *result, const EventGraph *graph, const Suite *suite, const char *folder);
