/* The result of `flinch lab tests`. */
#pragma once

#include "lab/result/result.h"
#include "lab/suites/graph/suite.h"

#define METHOD_EVENT_SEQUENCE "event-sequence"
#define METHOD_EVENT_FLOW "event-flow"

#define MOST_SESSION_EVENTS 200000

/*
 * `out` is where the result will be written, or NULL. A folder gets sessions, if events carry requests.
 * The graph must outlast the result.
 */
Result *suite_result(const EventGraph *graph, const char *method, guint length, const char *out,
                     GError **error);
