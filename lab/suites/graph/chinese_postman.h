/* The shortest tests that cover every sequence, found as a Chinese postman tour. */
#pragma once

#include "lab/suites/graph/suite.h"

/*
 * The event-sequence way: tests from [ to ] with the fewest events in all, and among those the fewest tests.
 * The marks count as events of a sequence. For length 1 and a large graph, a shorter suite may exist.
 */
Suite *suite_by_event_sequence(const EventGraph *graph, guint length, GError **error);
