#include "lab/prioritize/suspicion.h"

#define NEUTRAL 0.5

/* The share of a set's tests that execute a block. 0 for an empty set. */
static double
share_executing(const guint64 *set, guint size, const guint64 *block, guint words)
{
	guint count = 0;

	for (guint word = 0; word < words; word++)
		count += __builtin_popcountll(set[word] & block[word]);
	return size > 0 ? (double)count / size : 0;
}

static double *
tarantula(const RatedSuite *suite, guint fault)
{
	const Relation *executes = suite->executes;
	const guint64 *failing = relation_set(suite->exposes, fault);
	g_autofree guint64 *passing = g_new0(guint64, executes->words);
	guint failures = suite->exposes->by_target[fault].count, tried = 0;
	double *suspiciousness = g_new0(double, executes->targets);

	for (guint test = 0; test < executes->tests; test++) {
		tried += suite->is_tried[test];
		if (suite->is_tried[test])
			set_add(passing, test);
	}
	for (guint word = 0; word < executes->words; word++)
		passing[word] &= ~failing[word];
	for (guint block = 0; block < executes->targets; block++) {
		const guint64 *tests = relation_set(executes, block);
		double failed = share_executing(failing, failures, tests, executes->words);

		if (failed > 0)
			suspiciousness[block] =
			    failed / (failed + share_executing(passing, tried - failures, tests, executes->words));
	}
	return suspiciousness;
}

static double
sum_above(const RatedSuite *suite, const double *suspiciousness, double level)
{
	double sum = 0;

	for (guint block = 0; block < suite->executes->targets; block++)
		sum += suite->block_sizes[block] * MAX(suspiciousness[block] - level, 0);
	return sum;
}

void
suspicion_add(const RatedSuite *suite, guint fault, double *weights)
{
	g_autofree double *suspiciousness = tarantula(suite, fault);
	double level = sum_above(suite, suspiciousness, NEUTRAL) > 0 ? NEUTRAL : 0;
	double sum = sum_above(suite, suspiciousness, level);

	for (guint block = 0; sum > 0 && block < suite->executes->targets; block++)
		weights[block] += suite->severities[fault] * suite->block_sizes[block] *
		                  MAX(suspiciousness[block] - level, 0) / sum;
}
