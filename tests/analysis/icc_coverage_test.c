/*
 * How often the intervals of agreement hold the truth, in simulated studies. With "-m slow" this takes 2,000
 * runs of each design and prints the table of docs/agreement.md.
 */
#include "analysis/agreement/alpha.h"
#include "tests/analysis/agreement_designs.h"

#define LEVEL_COUNT 5
#define LEAST_COVERAGE 0.9
#define MOST_WIDTH 1.3 /* over that of the classical interval */

enum {
	ICC,
	ALPHA_ORDINAL,
	SPREAD,
	STATISTICS
};

/* How often two raters gave an item each pair of levels. Summed over all runs, it is the population. */
typedef struct {
	double of[LEVEL_COUNT][LEVEL_COUNT];
} Pairs;

static void
add_pairs(Pairs *pairs, const Sample *sample)
{
	for (const Rating *row = sample->rows; row < sample->rows + sample->count; row++) {
		for (guint i = sample->starts[row->item]; i < sample->starts[row->item + 1]; i++)
			pairs->of[(int)row->value][(int)sample->rows[i].value] += sample->rows[i].rater != row->rater;
	}
}

static void
find_truth(const Pairs *pairs, double truth[STATISTICS])
{
	double counts[LEVEL_COUNT] = { 0 }, ranks[LEVEL_COUNT], total = 0;
	double within = 0, between = 0, ranks_within = 0, ranks_between = 0;

	for (int a = 0; a < LEVEL_COUNT; a++) {
		for (int b = 0; b < LEVEL_COUNT; b++)
			counts[a] += pairs->of[a][b];
		ranks[a] = total + counts[a] / 2;
		total += counts[a];
	}
	for (int a = 0; a < LEVEL_COUNT; a++) {
		for (int b = 0; b < a; b++) {
			double observed = pairs->of[a][b] / total, by_chance = counts[a] * counts[b] / square(total);

			within += observed * square(a - b);
			between += by_chance * square(a - b);
			ranks_within += observed * square(ranks[a] - ranks[b]);
			ranks_between += by_chance * square(ranks[a] - ranks[b]);
		}
	}
	truth[ICC] = 1 - within / between;
	truth[ALPHA_ORDINAL] = 1 - ranks_within / ranks_between;
	truth[SPREAD] = sqrt(between - within);
}

static Sample *
simulate(const StudyDesign *design, GRand *random)
{
	g_autoptr(Ratings) ratings = study_design_simulate(design, random);
	Sample *sample = sample_new(g_memdup2(ratings->rows, ratings->count * sizeof(Rating)), ratings->count);

	for (guint item = 0; item < sample->item_count; item++)
		sample->families[item] = ratings->items[item].family;
	return sample;
}

static double
width(Interval interval)
{
	return interval.upper - interval.lower;
}

static double
classical_width(const Sample *sample, const Model *model)
{
	ClassicalIcc forms[CLASSICAL_FORMS];

	icc_classical(sample, &model->anova, forms);
	return width(forms[1].single);
}

typedef struct {
	double coverage[STATISTICS]; /* an interval that is withheld counts as a miss */
	double icc, width;
	double relative_width; /* to the classical interval; NAN unless tables are complete */
} Outcome;

static Outcome
measure(const StudyDesign *design, guint runs)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(design->name));
	g_autofree Interval(*intervals)[STATISTICS] = g_malloc0_n(runs, sizeof *intervals);
	g_autofree double *widths = g_new0(double, runs), *relative = g_new0(double, runs);
	guint known = 0, complete = 0;
	Pairs pairs = { 0 };
	double truth[STATISTICS];

	for (guint run = 0; run < runs; run++) {
		g_autoptr(Sample) sample = simulate(design, random);
		g_autoptr(Model) model = model_new(sample, FIT_REML);
		Interval icc = intervals[run][ICC] = icc_single(sample, model);

		intervals[run][ALPHA_ORDINAL] = alpha_ordinal(sample);
		intervals[run][SPREAD] = item_spread(sample, model);
		add_pairs(&pairs, sample);
		if (isnan(icc.lower))
			continue;
		widths[known++] = width(icc);
		if (design->ratings == design->raters)
			relative[complete++] = width(icc) / classical_width(sample, model);
	}
	find_truth(&pairs, truth);
	Outcome outcome = { .icc = truth[ICC], median_of(widths, known), median_of(relative, complete) };

	for (int i = 0; i < STATISTICS; i++) {
		for (guint run = 0; run < runs; run++)
			outcome.coverage[i] += intervals[run][i].lower <= truth[i] && truth[i] <= intervals[run][i].upper;
		outcome.coverage[i] /= runs;
	}
	return outcome;
}

static double
least_coverage(Outcome outcome)
{
	return fmin(outcome.coverage[ICC], fmin(outcome.coverage[ALPHA_ORDINAL], outcome.coverage[SPREAD]));
}

/*
 * The quick test spends about the same time on each design. One that falls three standard errors short of 95%
 * there must pass the full test.
 */
static Outcome
check_coverage(const StudyDesign *design)
{
	guint runs = CLAMP(40000 / (design->items * design->ratings), 20, 200);
	Outcome outcome = measure(design, runs);

	if (!g_test_slow() && least_coverage(outcome) >= 0.95 - 3 * sqrt(0.05 * 0.95 / runs))
		return outcome;
	outcome = measure(design, 2000);
	if (g_test_slow())
		g_test_message("| %s | %.2f | %.1f | %.2f | %.2f | %.1f | %.1f |", design->name, outcome.icc,
		               100 * outcome.coverage[ICC], outcome.width, outcome.relative_width,
		               100 * outcome.coverage[ALPHA_ORDINAL], 100 * outcome.coverage[SPREAD]);
	for (int i = 0; i < STATISTICS; i++) {
		if (outcome.coverage[i] < LEAST_COVERAGE)
			g_test_fail_printf("%s: statistic %d covers %.3f", design->name, i, outcome.coverage[i]);
	}
	return outcome;
}

static void
test_ordinary_tables(void)
{
	for (const StudyDesign *design = ORDINARY_TABLES; design->name != NULL; design++)
		g_assert_cmpfloat(check_coverage(design).relative_width, <=, MOST_WIDTH);
}

static void
test_untidy_designs(void)
{
	for (const StudyDesign *design = UNTIDY_DESIGNS; design->name != NULL; design++) {
		Outcome outcome = check_coverage(design);

		/* Coverage is not bought with intervals that say nothing. */
		g_assert_cmpfloat(outcome.width, <, design->items >= 600 && design->raters >= 60 ? 0.2 : 0.9);
	}
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/icc-coverage/ordinary-tables", test_ordinary_tables);
	g_test_add_func("/icc-coverage/untidy-designs", test_untidy_designs);
	return g_test_run();
}
