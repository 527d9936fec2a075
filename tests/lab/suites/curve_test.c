/* The growth curves compute their tails apart from their heights, to keep digits. The two must agree. */
#include "lab/suites/growth/curve.h"

static void
test_forecasts_follow_the_mean(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int round = 0; round < 100 * SHAPES; round++) {
		GrowthCurve curve = { round % SHAPES, 100, g_rand_double_range(random, 0.01, 0.5),
			                  g_rand_double_range(random, 0.3, 3) };
		Failures failures = { .end = g_rand_double_range(random, 1, 20) };
		double span = g_rand_double_range(random, 1, 20), so_far = curve_mean(&curve, failures.end);

		if (curve.shape == SHAPE_BINOMIAL) /* its forecasts start from the failures that were seen */
			continue;
		g_assert_cmpfloat_with_epsilon(curve_expected(&curve, &failures, span),
		                               curve_mean(&curve, failures.end + span) - so_far, 1e-8);
		if (shape_is_finite(curve.shape))
			g_assert_cmpfloat_with_epsilon(curve_remaining(&curve, &failures), curve.scale - so_far, 1e-8);
	}
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/curve/forecasts-follow-the-mean", test_forecasts_follow_the_mean);
	return g_test_run();
}
