#include "lab/suites/prioritize/fault_localization.h"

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

/* What Tarantula shows as hue and brightness. */
typedef struct {
	double suspiciousness, confidence;
} TarantulaScore;

static TarantulaScore *
tarantula(const RatedSuite *suite, guint fault)
{
	const Relation *executes = suite->blocks.executes;
	const guint64 *failing = relation_set(suite->exposes, fault);
	g_autofree guint64 *passing = g_new0(guint64, executes->words);
	guint failures = suite->exposes->by_target[fault].count, tried = 0;
	TarantulaScore *scores = g_new0(TarantulaScore, executes->targets);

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

		if (failed == 0)
			continue;

		double passed = share_executing(passing, tried - failures, tests, executes->words);
		scores[block] = (TarantulaScore){ failed / (failed + passed), MAX(failed, passed) };
	}
	return scores;
}

static double
weight_of(const RatedSuite *suite, const TarantulaScore *scores, guint block, double level)
{
	return suite->blocks.sizes[block] * scores[block].confidence *
	       MAX(scores[block].suspiciousness - level, 0);
}

static double
total_weight(const RatedSuite *suite, const TarantulaScore *scores, double level)
{
	double sum = 0;

	for (guint block = 0; block < suite->blocks.executes->targets; block++)
		sum += weight_of(suite, scores, block, level);
	return sum;
}

void
localize_severity(const RatedSuite *suite, guint fault, double *weights)
{
	g_autofree TarantulaScore *scores = tarantula(suite, fault);
	double level = total_weight(suite, scores, NEUTRAL) > 0 ? NEUTRAL : 0;
	double sum = total_weight(suite, scores, level);

	for (guint block = 0; sum > 0 && block < suite->blocks.executes->targets; block++)
		weights[block] += suite->severities[fault] * weight_of(suite, scores, block, level) / sum;
}
