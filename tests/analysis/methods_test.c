/* Single methods against values that are known by other means. */
#include "analysis/agreement/icc.h"
#include "analysis/comparison/ranks.h"
#include "analysis/input/ratings_table.h"
#include "analysis/math/distributions.h"
#include "tests/analysis/designs.h"

static Sample *
sample_of(const Ratings *ratings)
{
	return sample_new(g_memdup2(ratings->rows, ratings->count * sizeof(Rating)), ratings->count);
}

typedef struct {
	const char *path;
	double by_f[2], by_jackknife[2];
} KnownIntervals;

static void
test_icc_intervals(const void *argument)
{
	const KnownIntervals *known = argument;
	char *text;
	gsize length;

	if (!g_file_get_contents(known->path, &text, &length, NULL)) {
		g_test_skip("the data is not here");
		return;
	}
	g_autoptr(GBytes) content = g_bytes_new_take(text, length);
	g_autoptr(Ratings) ratings = ratings_read(known->path, content, &(RatingsLayout){ 0 }, NULL, NULL);
	g_autoptr(Sample) sample = sample_of(ratings);
	g_autoptr(Model) model = model_new(sample, FIT_REML);
	double icc = icc_single(sample, model).value;
	Interval by_f = icc_by_f(sample, model, icc), by_jackknife = icc_by_jackknife(sample, icc);

	g_assert_cmpfloat_with_epsilon(by_f.lower, known->by_f[0], 1e-6);
	g_assert_cmpfloat_with_epsilon(by_f.upper, known->by_f[1], 1e-6);
	g_assert_cmpfloat_with_epsilon(by_jackknife.lower, known->by_jackknife[0], 1e-6);
	g_assert_cmpfloat_with_epsilon(by_jackknife.upper, known->by_jackknife[1], 1e-6);
}

/* On a complete table REML has a closed form, which holds however small the error is. */
static void
test_reml_on_complete_tables(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int table = 0; table < 60; table++) {
		g_autoptr(Ratings) ratings = design_new((Design){ 3 + table % 7 * 4, 3 + table % 11 }, random);
		int digits = 1 + table % 5;

		for (Rating *row = ratings->rows; row < ratings->rows + ratings->count; row++)
			row->value = sqrt(row->item) + row->rater % 3 + pow(10, -digits) * simulation_normal(random);
		g_autoptr(Sample) sample = sample_of(ratings);
		g_autoptr(Model) reml = model_new(sample, FIT_REML);
		g_autoptr(Model) moments = model_new(sample, FIT_MOMENTS);
		Variances found = reml->variances, exact = moments->variances;
		double tolerance = (digits <= 2 ? 1e-6 : 1e-3) * (exact.item + exact.rater);

		g_assert_cmpfloat_with_epsilon(found.item, exact.item, tolerance);
		g_assert_cmpfloat_with_epsilon(found.rater, exact.rater, tolerance);
		g_assert_cmpfloat_with_epsilon(found.residual / exact.residual, 1, 1e-3);
	}
}

/* D for the values whose bits are set against the others, straight from its definition. */
static double
largest_gap(const double *values, int count, guint in_a)
{
	int m = __builtin_popcount(in_a);
	double largest = 0;

	for (int at = 0; at < count; at++) {
		double gap = 0;

		for (int i = 0; i < count; i++)
			gap += values[i] > values[at] ? 0 : (in_a >> i & 1) ? 1.0 / m : -1.0 / (count - m);
		largest = fmax(largest, fabs(gap));
	}
	return largest;
}

static void
test_ks_against_all_relabellings(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);

	for (int table = 0; table < 200; table++) {
		int count = g_rand_int_range(random, 2, 12), m = g_rand_int_range(random, 1, count);
		double values[12] = { 0 }, reached = 0, all = 0, wins = 0;

		for (int i = 0; i < count; i++)
			values[i] = g_rand_int_range(random, 0, 1 + table % 9) + (i < m) * (table % 3);
		qsort(values, m, sizeof *values, compare_doubles);
		qsort(values + m, count - m, sizeof *values, compare_doubles);
		double d = largest_gap(values, count, (1U << m) - 1);

		for (guint in_a = 0; in_a < 1U << count; in_a++) {
			all += __builtin_popcount(in_a) == m;
			reached += __builtin_popcount(in_a) == m && largest_gap(values, count, in_a) > d - 1e-9;
		}
		for (int i = 0; i < m; i++) {
			for (int j = m; j < count; j++)
				wins += (1 + compare_doubles(&values[i], &values[j])) / 2.0;
		}
		KsTest test = ks_test(values, m, values + m, count - m);

		g_assert_cmpfloat_with_epsilon(test.d, d, 1e-12);
		g_assert_cmpfloat_with_epsilon(fabs(test.share_a - test.share_b), d, 1e-12);
		g_assert_cmpfloat_with_epsilon(test.p, reached / all, 1e-12);
		g_assert_cmpfloat_with_epsilon(test.superiority, wins / (m * (count - m)), 1e-12);
	}
}

/* Two of all the ways to deal the labels separate the samples fully. */
static void
test_ks_on_large_separated_samples(void)
{
	double values[5000];

	for (guint i = 0; i < G_N_ELEMENTS(values); i++)
		values[i] = i;
	double expected = 2 * exp(lgamma(101) + lgamma(4901) - lgamma(5001));

	g_assert_cmpfloat_with_epsilon(ks_test(values, 100, values + 100, 4900).p / expected, 1, 1e-9);
	g_assert_cmpfloat(ks_test(values, 2000, values + 2000, 3000).p, ==, 0);
}

static void
test_holm(void)
{
	double p[] = { 0.01, 0.04, NAN, 0.03, 0.5 };

	holm_correct(p, G_N_ELEMENTS(p));
	g_assert_cmpfloat_with_epsilon(p[0], 0.04, 1e-15);
	g_assert_cmpfloat_with_epsilon(p[1], 0.09, 1e-15);
	g_assert_true(isnan(p[2]));
	g_assert_cmpfloat_with_epsilon(p[3], 0.09, 1e-15);
	g_assert_cmpfloat_with_epsilon(p[4], 0.5, 1e-15);
}

int
main(int argc, char **argv)
{
	static const KnownIntervals protocol = { "tests/analysis/cases/simulated-protocol/ratings.csv",
		                                     { 0.531497, 0.581642 },
		                                     { 0.529500, 0.583008 } };
	static const KnownIntervals insteval = { "../shared/reference/ratings/insteval/ratings.csv",
		                                     { 0.143666, 0.167275 },
		                                     { 0.136742, 0.173065 } };

	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/methods/icc-intervals/simulated-protocol", &protocol, test_icc_intervals);
	g_test_add_data_func("/methods/icc-intervals/insteval", &insteval, test_icc_intervals);
	g_test_add_func("/methods/reml-on-complete-tables", test_reml_on_complete_tables);
	g_test_add_func("/methods/ks-against-all-relabellings", test_ks_against_all_relabellings);
	g_test_add_func("/methods/ks-on-large-separated-samples", test_ks_on_large_separated_samples);
	g_test_add_func("/methods/holm", test_holm);
	return g_test_run();
}
