/* Tests that cover every sequence of events of a given length. */
#pragma once

#include "lab/suites/graph/event_graph.h"

#define SUITE_MOST_LENGTH 10
#define SUITE_MOST_SEQUENCES 1000000
#define SUITE_MOST_EVENTS 5000000

typedef struct {
	GArray *events; /* guint: each test's events, then EVENT_FINISH */
	guint tests;
	guint sequences; /* that had to be covered */
	bool is_optimal;
} Suite;

Suite *suite_new(void);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

/* Whether a suite of that size is within the limits. */
bool suite_fits(guint64 sequences, guint64 events, GError **error);

/* The event-flow way: for each sequence that can be reached, the shortest test that ends in it. */
Suite *suite_by_event_flow(const EventGraph *graph, guint length, GError **error);
