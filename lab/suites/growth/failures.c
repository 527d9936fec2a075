#include "lab/suites/growth/failures.h"

#include <math.h>

#define MOST_TIED_SHARE 0.1

bool
failures_are_coarse(const Failures *failures)
{
	bool is_whole = !failures->is_grouped && failures->end <= FAILURES_MOST_ROWS;

	for (guint i = 0; is_whole && i < failures->length; i++)
		is_whole = failures->observations[i].time == round(failures->observations[i].time);
	return is_whole && failures->total - failures->length > MOST_TIED_SHARE * failures->total;
}

void
failures_regroup(Failures *failures)
{
	g_autofree Observation *seen = failures->observations;
	guint periods = ceil(failures->end);

	failures->observations = g_new(Observation, periods);
	for (guint i = 0; i < periods; i++)
		failures->observations[i] = (Observation){ fmin(i + 1, failures->end) };
	for (guint i = 0; i < failures->length; i++)
		failures->observations[(guint)seen[i].time - 1].count = seen[i].count;
	failures->length = periods;
	failures->is_grouped = true;
}

Failures
failures_before_holdout(const Failures *failures, double share)
{
	Failures kept = { .observations = failures->observations, .is_grouped = failures->is_grouped };
	double size = failures->is_grouped ? failures->length : failures->total;
	double wanted = size - round(size * share);

	/* Failures at one time stay together. */
	while ((failures->is_grouped ? kept.length : kept.total) < wanted) {
		kept.total += failures->observations[kept.length].count;
		kept.end = failures->observations[kept.length++].time;
	}
	return kept.length < failures->length ? kept : *failures;
}

double
failures_trend(const Failures *failures, double start)
{
	guint first = 0;

	while (first < failures->length && failures->observations[first].time <= start)
		first++;
	if (failures->is_grouped)
		start = first > 0 ? failures->observations[first - 1].time : 0;

	double span = failures->end - start, before = 0;
	double count = 0, sum = 0, variance = 1.0 / 12;

	for (guint i = first; i < failures->length; i++) {
		double at = (failures->observations[i].time - start) / span;
		double width = failures->is_grouped ? at - before : 0;
		/* A failure that ends the testing was not free to fall anywhere. */
		double free = failures->observations[i].count - (!failures->is_grouped && at == 1);

		count += free;
		sum += free * (at - width / 2 - 0.5);
		variance -= width * width * width / 12;
		before = at;
	}
	return count > 0 && variance > 1e-12 ? sum / sqrt(count * variance) : NAN;
}
