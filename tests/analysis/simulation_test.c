/* The simulated raters give what was asked for, and the plans made from them come true. */
#include "tests/analysis/designs.h"

#include <math.h>

static void
test_analysis_recovers_the_plan(void)
{
	static const double plans[][2] = { { 0.5, 0 }, { 0.1, -0.5 }, { 0.8, 1 }, { 0.95, -2 }, { 0, 0 } };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(Ratings) ratings =
	    design_new((Design){ 6060, 2020, 12, .blocks = 101, .controls = true }, random);

	for (guint i = 0; i < G_N_ELEMENTS(plans); i++) {
		design_fill(ratings, plans[i][0], plans[i][1], random);
		g_autoptr(cJSON) summary = summarize(ratings, NULL, NULL);

		g_assert_true(number_at(summary, "simulated"));
		g_assert_cmpfloat_with_epsilon(number_at(summary, "faulty.reml.icc_single"), plans[i][0], 0.02);
		g_assert_cmpfloat_with_epsilon(number_at(summary, "comparisons.0.pooled.mean.value"), plans[i][1],
		                               0.08);
		g_assert_cmpfloat(number_at(summary, "origins.4.mean.value"), <, 0.3);
	}
}

static void
test_impossible_plans(void)
{
	static const double plans[][2] = { { 1, 0 }, { -0.1, 0 }, { NAN, 0 }, { 0.5, 3 }, { 0.05, 2 } };
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	g_autoptr(Ratings) ratings = design_new((Design){ 8, 2 }, random);

	for (guint i = 0; i < G_N_ELEMENTS(plans); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_false(
		    simulation_calibrate(&(Simulation){ 0 }, USUAL_SCALE, ratings, plans[i][0], plans[i][1], &error));
		g_assert_error(error, FLINCH_ERROR, ERROR_INVALID);
	}
}

static Power
power_of(const Ratings *design, double shift, GRand *random)
{
	g_autoptr(AnalysisSettings) settings = analysis_settings_new();
	Simulation simulation;
	Power power = { 0 };

	g_assert_true(simulation_calibrate(&simulation, USUAL_SCALE, design, 0.5, shift, NULL));
	g_assert_true(simulation_power(&simulation, design, settings, 300, random, &power, NULL));
	return power;
}

/* A study of the size that a pilot asks for shows equivalence 4 times in 5, and seldom where it is false. */
static void
test_items_needed_give_their_power(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	g_autoptr(Ratings) pilot = design_new((Design){ 1600, 160, 50 }, random);

	design_fill(pilot, 0.5, 0, random);
	g_autoptr(cJSON) summary = summarize(pilot, NULL, NULL);
	guint items = 2 * number_at(summary, "size.equivalence.items_needed");
	g_autoptr(Ratings) study = design_new((Design){ items, items / 10, 50 }, random);
	Power same = power_of(study, 0, random), milder = power_of(study, -0.25, random);

	g_test_message("%u items: equivalent in %.2f", items, same.equivalent);
	g_assert_cmpfloat(2 * number_at(summary, "size.equivalence.items_needed_unlimited_raters"), <,
	                  0.8 * items);
	g_assert_cmpfloat_with_epsilon(same.equivalent, 0.8, 0.08);
	g_assert_cmpfloat(same.different, <, 0.09);
	g_assert_cmpfloat(same.at_least_as_severe, >, same.equivalent);
	g_assert_cmpfloat(milder.different, >, 0.9);
	g_assert_cmpfloat(milder.equivalent, <, 0.05);
	g_assert_cmpfloat(milder.at_least_as_severe, <, 0.05);
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/simulation/analysis-recovers-the-plan", test_analysis_recovers_the_plan);
	g_test_add_func("/simulation/impossible-plans", test_impossible_plans);
	g_test_add_func("/simulation/items-needed-give-their-power", test_items_needed_give_their_power);
	return g_test_run();
}
