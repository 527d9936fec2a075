/* The methods for large designs against the direct one. With `-m slow` the designs are larger and more. */
#include "analysis/agreement/model.h"
#include "analysis/agreement/reml.h"
#include "analysis/simulation.h"

/* The item of a rater's next rating, in a design of `size` raters and twice as many items. */
typedef guint (*PickItem)(guint rater, guint turn, guint size, GRand *random);

typedef struct {
	const char *name;
	PickItem pick;
	guint turns; /* of each rater; picking an item again gives no further rating */
} Shape;

static guint
pick_any(G_GNUC_UNUSED guint rater, G_GNUC_UNUSED guint turn, guint size, GRand *random)
{
	return g_rand_int_range(random, 0, 2 * size);
}

static guint
pick_in_chain(guint rater, guint turn, guint size, G_GNUC_UNUSED GRand *random)
{
	return MIN(2 * rater + turn, 2 * size - 1);
}

static guint
pick_in_ring(guint rater, guint turn, guint size, G_GNUC_UNUSED GRand *random)
{
	return (2 * rater + turn) % (2 * size);
}

static guint
pick_in_block(guint rater, G_GNUC_UNUSED guint turn, G_GNUC_UNUSED guint size, GRand *random)
{
	return rater / 5 * 10 + g_rand_int_range(random, 0, 10);
}

/* One rating links each block to the next. */
static guint
pick_in_linked_block(guint rater, guint turn, guint size, GRand *random)
{
	return pick_in_block(rater % 5 == 0 && turn == 0 ? (rater + 5) % size : rater, turn, size, random);
}

static guint
pick_in_core_or_chain(guint rater, guint turn, guint size, GRand *random)
{
	return rater <= size / 2 ? pick_any(rater, turn, size / 2 + 2, random)
	                         : pick_in_chain(rater, turn % 4, size, random);
}

/* Each rater shares one item with an earlier one, and only the first closes a loop. */
static guint
pick_in_tree(guint rater, guint turn, guint size, GRand *random)
{
	if (turn < 2)
		return 2 * rater + turn;
	return rater == 0 ? 2 * size - 1 : (guint)g_rand_int_range(random, 0, 2 * rater);
}

/* A few items get most ratings, and most raters give few. */
static guint
pick_unequally(guint rater, guint turn, guint size, GRand *random)
{
	return turn > 2 + 2 * size / (rater + 1) ? 0 : pow(g_rand_double(random), 4) * 2 * size;
}

static const Shape SHAPES[] = {
	{ "well-linked", pick_any, 20 },
	{ "sparse", pick_any, 4 },
	{ "chain", pick_in_chain, 4 },
	{ "ring", pick_in_ring, 12 },
	{ "tree", pick_in_tree, 3 },
	{ "separate-blocks", pick_in_block, 8 },
	{ "linked-blocks", pick_in_linked_block, 8 },
	{ "core-and-chain", pick_in_core_or_chain, 15 },
	{ "unequal-counts", pick_unequally, 100 },
};

static const Variances TRUTHS[] = { { 1, 0.2, 0.7 }, { 1, 0, 1 }, { 0, 1, 0.5 }, { 1, 1, 1e-4 } };

static Sample *
sample_simulate(const Shape *shape, guint size, Variances truth, GRand *random)
{
	g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Rating));
	g_autoptr(GPtrArray) raters_of = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	g_autofree double *biases = g_new(double, size);
	guint item_count = 0;

	while (raters_of->len < 2 * size)
		g_ptr_array_add(raters_of, g_array_new(false, false, sizeof(guint)));
	for (guint rater = 0; rater < size; rater++) {
		biases[rater] = sqrt(truth.rater) * simulation_normal(random);
		for (guint turn = 0; turn < shape->turns; turn++) {
			GArray *raters = raters_of->pdata[shape->pick(rater, turn, size, random)];

			if (raters->len == 0 || g_array_index(raters, guint, raters->len - 1) != rater)
				g_array_append_val(raters, rater);
		}
	}
	for (guint item = 0; item < raters_of->len; item++) {
		const GArray *raters = raters_of->pdata[item];
		double severity = sqrt(truth.item) * simulation_normal(random);

		for (guint i = 0; i < raters->len; i++) {
			guint rater = g_array_index(raters, guint, i);
			Rating row = { item_count, rater,
				           severity + biases[rater] + sqrt(truth.residual) * simulation_normal(random) };

			g_array_append_val(rows, row);
		}
		item_count += raters->len > 0;
	}
	guint count = rows->len;

	return sample_new(g_array_steal(rows, NULL), count);
}

/* How many standard errors apart they are, in the direction where that is most. The solver is at `exact`. */
static double
distance(const Layout *layout, Solver *solver, Variances exact, Variances other)
{
	Symmetric curvature = solver_derivatives(solver, NULL).curvature;
	double item = other.item / other.residual - exact.item / exact.residual;
	double rater = other.rater / other.residual - exact.rater / exact.residual;
	Pair gap = layout->items_are_outer ? (Pair){ item, rater } : (Pair){ rater, item };

	return sqrt(pair_dot(gap, symmetric_times(curvature, gap)) / 2);
}

static void
assert_same_effects(const Sample *sample, const Solver *a, const Solver *b, double tolerance)
{
	g_autofree double *of_a = solver_effects(a, true);
	g_autofree double *of_b = solver_effects(b, true);

	for (guint item = 0; item < sample->item_count; item++)
		g_assert_cmpfloat_with_epsilon(of_a[item], of_b[item], tolerance);
}

static void
compare_methods(const Sample *sample)
{
	const Variances start = { 1, 1, 1 };
	g_autoptr(Layout) layout = layout_new(sample);
	g_autoptr(Solver) direct = solver_new(layout, SOLVER_DIRECT);
	g_autoptr(Solver) corrected = solver_new(layout, SOLVER_CORRECTED);
	g_autoptr(Solver) iterative = solver_new(layout, SOLVER_ITERATIVE);

	g_assert_cmpfloat_with_epsilon(solver_least_squares(iterative) / solver_least_squares(direct), 1, 1e-12);
	assert_same_effects(sample, direct, iterative, 1e-8);

	Variances exact = reml_fit(direct, layout, start, 5e-7), same = reml_fit(corrected, layout, start, 5e-7);
	double tolerance = 1e-6 * (exact.item + exact.rater + exact.residual);

	g_assert_cmpfloat_with_epsilon(same.item, exact.item, tolerance);
	g_assert_cmpfloat_with_epsilon(same.rater, exact.rater, tolerance);
	g_assert_cmpfloat_with_epsilon(same.residual, exact.residual, tolerance);
	assert_same_effects(sample, direct, corrected, 1e-5);

	double apart = distance(layout, direct, exact, reml_fit(iterative, layout, start, 5e-7));

	g_test_message("%.3f standard errors", apart);
	g_assert_cmpfloat(apart, <, 0.1);
}

static void
test_shape(const void *shape)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (guint i = 0; i < (g_test_slow() ? 5 : 1) * G_N_ELEMENTS(TRUTHS); i++) {
		g_autoptr(Sample) sample =
		    sample_simulate(shape, g_test_slow() ? 1000 : 150, TRUTHS[i % G_N_ELEMENTS(TRUTHS)], random);

		compare_methods(sample);
	}
}

static void
test_slopes_match_differences(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);

	for (guint i = 0; i < G_N_ELEMENTS(SHAPES); i++) {
		g_autoptr(Sample) sample = sample_simulate(&SHAPES[i], 30, TRUTHS[0], random);
		g_autoptr(Layout) layout = layout_new(sample);
		g_autoptr(Solver) solver = solver_new(layout, SOLVER_DIRECT);
		Pair ratios = { 0.7, 0.4 };

		solver_mixed(solver, ratios);
		Pair slopes = solver_derivatives(solver, NULL).slopes;

		for (int factor = OUTER; factor <= INNER; factor++) {
			Pair step = 1e-5 * (Pair){ factor == OUTER, factor == INNER };
			double rise =
			    solver_mixed(solver, ratios + step).deviance - solver_mixed(solver, ratios - step).deviance;

			g_assert_cmpfloat_with_epsilon(slopes[factor], rise / 2e-5, 1e-5);
		}
	}
}

static void *
fit_on_thread(void *sample)
{
	return model_new(sample, FIT_REML);
}

static void
test_large_fit_repeats(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	g_autoptr(Sample) sample =
	    sample_simulate(&(Shape){ .pick = pick_in_ring, .turns = 12 }, 2000, TRUTHS[0], random);
	g_autoptr(Layout) layout = layout_new(sample);
	GThread *thread = g_thread_new("fit", fit_on_thread, sample);
	g_autoptr(Model) here = model_new(sample, FIT_REML);
	g_autoptr(Model) there = g_thread_join(thread);

	g_assert_cmpint(solver_method_for(layout), ==, SOLVER_ITERATIVE);
	g_assert_cmpfloat_with_epsilon(here->variances.item, TRUTHS[0].item, 0.1);
	g_assert_cmpmem(&here->variances, sizeof(Variances), &there->variances, sizeof(Variances));
	g_assert_cmpmem(here->item_values, sample->item_count * sizeof(double), there->item_values,
	                sample->item_count * sizeof(double));
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (guint i = 0; i < G_N_ELEMENTS(SHAPES); i++) {
		g_autofree char *path = g_strconcat("/solver/", SHAPES[i].name, NULL);

		g_test_add_data_func(path, &SHAPES[i], test_shape);
	}
	g_test_add_func("/solver/slopes-match-differences", test_slopes_match_differences);
	g_test_add_func("/solver/large-fit-repeats", test_large_fit_repeats);
	return g_test_run();
}
