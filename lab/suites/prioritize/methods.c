#include "lab/suites/prioritize/methods.h"

#include "lab/suites/prioritize/set_cover.h"

const char *const METHOD_NAMES[METHODS] = { "severity", "code", "coverage", "hgs", "random" };
const char *const METHOD_LABELS[METHODS] = { "Severity exposed", "Severity of code", "Greedy coverage",
	                                         "Harrold-Gupta-Soffa", "Random" };

/* The two that know nothing of severity cover lines or, without coverage, the known faults. */
static Goal
goal_of(Method method, const Knowledge *knowledge)
{
	const RatedSuite *suite = knowledge->suite;

	if (method == METHOD_SEVERITY)
		return (Goal){ suite->exposes, knowledge->severities, suite->costs };
	if (method == METHOD_CODE)
		return (Goal){ suite->blocks.executes, knowledge->code, suite->costs };
	return suite->blocks.executes != NULL
	           ? (Goal){ suite->blocks.executes, suite->blocks.sizes, suite->costs }
	           : (Goal){ suite->exposes, knowledge->known, suite->costs };
}

void
method_order(Method method, const Knowledge *knowledge, Order *order)
{
	Goal goal = goal_of(method, knowledge);

	if (method == METHOD_HGS) {
		order_add_hgs(order, &goal);
	} else if (method != METHOD_RANDOM && knowledge->code == NULL) {
		order_add_in_passes(order, &goal);
	} else if (method != METHOD_RANDOM) {
		/* Once its own goal is reached, what is left of the next one counts for more than a second pass. */
		for (Method next = method; next <= METHOD_COVERAGE; next++) {
			Goal later = goal_of(next, knowledge);

			order_add_greedily(order, &later, 0, NULL);
		}
		order_add_in_passes(order, &goal);
	}
	order_add_rest(order);
}

bool
method_reduce(Method method, const Knowledge *knowledge, double share, int milliseconds, Order *order)
{
	Goal goal = goal_of(method, knowledge);

	if (method == METHOD_HGS)
		order_add_hgs(order, &goal);
	else if (method == METHOD_COVERAGE)
		order_add_greedily(order, &goal, 0, NULL);
	else
		return order_add_cheapest(order, &goal, share, milliseconds);
	return false;
}
