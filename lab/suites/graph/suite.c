#include "lab/suites/graph/suite.h"

#define MOST_STEPS (20 * SUITE_MOST_SEQUENCES) /* counting the sequences that end too soon */

Suite *
suite_new(void)
{
	return g_memdup2(&(Suite){ g_array_new(false, false, sizeof(guint)) }, sizeof(Suite));
}

void
suite_free(Suite *suite)
{
	g_array_unref(suite->events);
	g_free(suite);
}

bool
suite_fits(guint64 sequences, guint64 events, GError **error)
{
	return (sequences <= SUITE_MOST_SEQUENCES && events <= SUITE_MOST_EVENTS) ||
	       error_set(error, ERROR_TOO_LARGE,
	                 "The tests would be past the limit of %d sequences or %d events. Choose a smaller "
	                 "--length, or test the graph's parts one by one.",
	                 SUITE_MOST_SEQUENCES, SUITE_MOST_EVENTS);
}

typedef struct {
	const EventGraph *graph;
	const guint *predecessors;
	Suite *suite;
	guint sequence[SUITE_MOST_LENGTH], length;
	guint steps;
} Search;

static void
add_test(Search *search)
{
	GArray *events = search->suite->events;
	guint at = events->len, lead = 0;

	for (guint event = search->sequence[0]; (event = search->predecessors[event]) != EVENT_START;)
		lead++;
	g_array_set_size(events, at + lead);
	for (guint event = search->sequence[0]; (event = search->predecessors[event]) != EVENT_START;)
		g_array_index(events, guint, at + --lead) = event;
	g_array_append_vals(events, search->sequence, search->length);
	g_array_append_vals(events, &(guint){ EVENT_FINISH }, 1);
	search->suite->sequences = ++search->suite->tests;
}

/* Adds a test for each sequence that has `event` at that place, after the events chosen so far. */
static bool
extend(Search *search, guint place, guint event, GError **error)
{
	const Event *last = event_at(search->graph, event);

	search->sequence[place] = event;
	if (++search->steps > MOST_STEPS)
		return suite_fits(search->steps, 0, error);
	if (place + 1 == search->length) {
		add_test(search);
		return suite_fits(search->suite->tests, search->suite->events->len - search->suite->tests, error);
	}
	for (guint i = 0; i < last->followers->len; i++) {
		if (event_follower(last, i) != EVENT_FINISH &&
		    !extend(search, place + 1, event_follower(last, i), error))
			return false;
	}
	return true;
}

Suite *
suite_by_event_flow(const EventGraph *graph, guint length, GError **error)
{
	g_autoptr(Suite) suite = suite_new();
	g_autofree guint *predecessors = event_graph_predecessors(graph);
	Search search = { .graph = graph, .predecessors = predecessors, .suite = suite, .length = length };

	for (guint event = FIRST_EVENT; event < graph->events->len; event++) {
		if (predecessors[event] != NO_EVENT && !extend(&search, 0, event, error))
			return NULL;
	}
	if (suite->tests > 0)
		return g_steal_pointer(&suite);
	error_set(error, ERROR_INVALID, "No sequence of length %u can be reached from [.", length);
	return NULL;
}
