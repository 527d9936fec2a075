/* What holds of every plan, whatever is assumed. */
#include "analysis/planning/plan_report.h"

#include <math.h>

static void
type_in(Assumptions *assumptions, const char *key, const char *text)
{
	g_autoptr(GError) error = NULL;

	assumptions_read(assumptions, key, text, &error);
	g_assert_no_error(error);
}

static Assumptions
random_assumptions(GRand *random)
{
	static const char *const CHOICES[][7] = {
		{ "aim", "verdict", "difference", "items" },
		{ "real", "", "", "0", "1", "12", "400" },
		{ "seeded", "", "", "2", "40", "3,000" },
		{ "budget", "", "", "", "20", "500" },
		{ "people", "", "", "", "12", "200" },
		{ "agreement", "0.01", "0.3", "0.5", "0.95" },
		{ "difference", "", "0.1", "0.5" },
		{ "share_margin", "", "10%", "0.4" },
		{ "power", "", "0.5", "0.99" },
		{ "controls", "", "30" },
		{ "trials", "", "1", "1000" },
		{ "drop_out", "", "0", "0.9" },
		{ "payment", "", "0", "2,50" },
		{ "real_family", "", "", "1.1", "30" },
		{ "seeded_family", "", "6" },
		{ "shared_families", "", "0.5", "1" },
		{ "likeness", "", "0", "1" },
		{ "overlap", "", "", "", "0.3", "0" },
		{ "severe_share", "", "0.01", "0.9" },
		{ "scale", "", "0,1,1", "1,7,6", "1,11,11" },
	};
	Assumptions assumptions = assumptions_new();

	for (size_t i = 0; i < G_N_ELEMENTS(CHOICES); i++) {
		int count = 1;

		while (count < 7 && CHOICES[i][count] != NULL)
			count++;
		type_in(&assumptions, CHOICES[i][0], CHOICES[i][g_rand_int_range(random, 1, count)]);
	}
	return assumptions;
}

static bool
reaches_aim(const Assumptions *assumed, const Proposal *proposal)
{
	return assumed->aim == AIM_ITEMS
	           ? proposal->reliability > assumed->target_icc - 1e-6
	           : proposal->to_differ >= assumed->power &&
	                 (assumed->aim == AIM_DIFFERENCE || proposal->to_be_equivalent >= assumed->power);
}

static void
check_plan(const Plan *plan)
{
	const Assumptions *assumed = &plan->assumptions;
	const Proposal *chosen = &plan->chosen;
	g_autoptr(Outputs) files = plan_files(plan);
	GBytes *bytes = outputs_find(files, "plan.txt");
	g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

	g_test_message("%s", text);
	g_assert_false(g_regex_match_simple("\\bnan\\b|\\binf\\b|¶|—|–| [.,]", text, 0, 0));
	g_assert_true(chosen->to_differ >= 0 && chosen->to_differ <= 1 + 1e-9);
	g_assert_true(chosen->to_be_equivalent >= 0 && chosen->to_be_equivalent <= 1 + 1e-9);
	g_assert_false(chosen->cost > assumed->budget || chosen->people > assumed->people);
	g_assert_cmpfloat(chosen->finishers * chosen->trials, >=, chosen->items * chosen->ratings_per_item);
	g_assert_cmpfloat(chosen->people * (1 - assumed->drop_out), >, chosen->finishers - 1e-6);
	g_assert_cmpfloat(chosen->finishers, >=, chosen->ratings_per_item);
	g_assert_cmpfloat(chosen->trials, <=, assumed->trials);
	g_assert_cmpint(reaches_aim(assumed, chosen), ==, plan->shortfall == SHORT_OF_NOTHING);
	g_assert_true(!proposal_exists(&plan->enough) || reaches_aim(assumed, &plan->enough));
	g_assert_true(!plan->has_items || (chosen->real == assumed->real && chosen->seeded == assumed->seeded));
}

static void
test_any_assumptions(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	guint count = g_test_slow() ? 1500 : 40, plans = 0;

	for (guint i = 0; i < count; i++) {
		Assumptions assumptions = random_assumptions(random);
		g_autoptr(GError) error = NULL;
		Plan plan;

		if (plan_make(&plan, &assumptions, &error)) {
			check_plan(&plan);
			plans++;
		} else {
			g_assert_error(error, FLINCH_ERROR, ERROR_INVALID);
		}
	}
	g_assert_cmpuint(plans, >, count / 2);
}

static void
test_fewer_items_fall_short(void)
{
	Assumptions assumptions = assumptions_new();
	Plan plan;

	g_assert_true(plan_make(&plan, &assumptions, NULL));
	Proposal fewer = plan_propose(&assumptions, plan.chosen.real - 1, plan.chosen.seeded - 1,
	                              plan.chosen.ratings_per_item);

	g_assert_true(reaches_aim(&assumptions, &plan.chosen));
	g_assert_false(reaches_aim(&assumptions, &fewer));
}

static void
test_structure_of_items(void)
{
	/* By family: two real and one seeded; three seeded; one real. The last has an application of its own. */
	const ItemAtHand items[] = { { ORIGIN_REAL, 0, 0 },   { ORIGIN_REAL, 0, 0 },   { ORIGIN_MANUAL, 0, 0 },
		                         { ORIGIN_MUTANT, 1, 0 }, { ORIGIN_MUTANT, 1, 0 }, { ORIGIN_MUTANT, 1, 0 },
		                         { ORIGIN_NONE, 1, 0 },   { ORIGIN_REAL, 2, 1 } };
	Assumptions assumed = assumptions_new();

	assumptions_take_items(&assumed, items, G_N_ELEMENTS(items));
	g_assert_true(assumed.real == 3 && assumed.seeded == 4 && assumed.controls == 1);
	g_assert_cmpfloat_with_epsilon(assumed.structure.real_family, 5 / 3.0, 0.005);
	g_assert_cmpfloat_with_epsilon(assumed.structure.seeded_family, 10 / 4.0, 0.005);
	g_assert_cmpfloat_with_epsilon(assumed.structure.shared_families, 2 / sqrt(50), 0.005);
	g_assert_cmpfloat_with_epsilon(assumed.structure.overlap, (8 / 6.0) / (12 / 7.0), 0.005);
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/planning/any-assumptions", test_any_assumptions);
	g_test_add_func("/planning/fewer-items-fall-short", test_fewer_items_fall_short);
	g_test_add_func("/planning/structure-of-items", test_structure_of_items);
	return g_test_run();
}
