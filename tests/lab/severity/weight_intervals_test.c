/* The error rates of a model's weights, on simulated untidy studies. `-m slow` makes 2,000 runs of each. */
#include "analysis/math/distributions.h"
#include "analysis/simulation.h"
#include "lab/severity/model/weight_intervals.h"
#include "tests/analysis/studies.h"

#define MOST_ERRORS 0.065
#define FULL_RUNS 2000
#define QUICK_RUNS 30

typedef struct {
	StudyDesign study;
	const char
	    *columns; /* of those in describe_item(); only `seeded` can have an effect, by the study's shift */
} Design;

#define ALL "area,kind,normal,skewed,rare,by_family,rare_family,by_application,seeded"

static const Design DESIGNS[] = {
	{ { "plain", 120, 6, .raters = 30 }, ALL },
	{ { "small", 30, 5, .raters = 10 }, "normal,skewed,rare,seeded" },
	{ { "small-floor-skew", 30, 6, .raters = 12, .zeros = 0.8, .skewed = true },
	  "normal,skewed,rare,seeded" },
	{ { "families", 120, 6, .raters = 30, .family_size = 6, .real_family_size = 6 }, ALL },
	{ { "few-families", 90, 6, .raters = 30, .family_size = 15, .real_family_size = 15, .family_share = 0.7 },
	  "normal,rare,by_family,seeded" },
	{ { "one-large-family", 120, 6, .raters = 30, .family_size = 3, .largest_family = 0.4, .zeros = 0.62 },
	  ALL },
	{ { "unequal-counts", 120, 12, 2, 40, .seeded_share = 0.2, .seeded_skips = 0.12, .drop_out = 0.3 }, ALL },
	{ { "single-ratings", 200, 1, .raters = 10, .family_size = 4, .separate_raters = true }, ALL },
	{ { "applications", 150, 6, .raters = 30, .applications = 5, .mix = 5, .family_size = 5, .zeros = 0.62 },
	  ALL },
	{ { "many-applications", 180, 4, .raters = 30, .applications = 60, .mix = 5 },
	  "normal,by_application,seeded" },
	{ { "floor-skew-careless", 120, 6, .raters = 30, .family_size = 6, .zeros = 0.8, .careless = 0.15,
	    .skewed = true },
	  ALL },
	{ { "few-leaning-raters", 200, 5, .raters = 5, .rater_leanings = 0.3 }, ALL },
	{ { "separate-raters", 150, 4, .raters = 12, .careless = 0.1, .separate_raters = true }, ALL },
	{ { "unequal-spread", 100, 6, .raters = 30, .seeded_share = 0.15, .spread = 2 }, "normal,skewed,rare" },
	{ { "beside-a-strong-term", 40, 6, .raters = 20, .family_size = 2, .shift = 2 },
	  "echo,skewed,rare,seeded" },
	{ { "two-raters", 60, 2, .raters = 2, .rater_leanings = 0.3 }, "area,normal,by_family,seeded" },
	{ { "many-terms", 30, 20, .raters = 40, .agreement = 0.85, .applications = 3, .mix = 2 }, ALL },
	{ { "low-agreement", 80, 2, .raters = 40, .agreement = 0.15, .family_size = 8, .real_family_size = 8,
	    .zeros = 0.9 },
	  ALL },
	{ { "shared-families", 900, 5, .raters = 100, .family_size = 30, .family_share = 0.1,
	    .shared_families = true },
	  "kind,skewed,by_family,rare_family,seeded" },
	{ { "few-seeded-on-a-floor", 200, 8, .raters = 50, .seeded_share = 0.06, .zeros = 0.8, .agreement = 0.8,
	    .skewed = true },
	  "normal,seeded" },
	{ { "few-real-on-a-high-floor", 100, 15, .raters = 50, .seeded_share = 0.8, .zeros = 0.9,
	    .agreement = 0.9 },
	  "skewed,rare_family,seeded" },
	{ { "few-families-on-a-floor", 240, 6, .raters = 40, .seeded_share = 0.15, .family_size = 4,
	    .family_share = 0.9, .zeros = 0.7, .agreement = 0.8, .skewed = true },
	  "by_family,seeded" },
	{ { "everything", 300, 7, 4, 60, .seeded_skips = 0.12, .applications = 4, .mix = 3, .family_size = 10,
	    .real_family_size = 2, .zeros = 0.62, .careless = 0.1, .drop_out = 0.2, .rater_leanings = 0.2,
	    .skewed = true },
	  ALL },
};

static void
describe_item(cJSON *columns, const Ratings *ratings, guint index, const double *of_family, GRand *random)
{
	const RatedItem *item = &ratings->items[index];
	bool is_seeded = g_str_equal(item->origin, "mutant");

	cJSON_AddStringToObject(columns, "application", item->application);
	cJSON_AddStringToObject(columns, "area", item->attributes[0]);
	cJSON_AddStringToObject(columns, "kind", item->attributes[1]);
	cJSON_AddNumberToObject(columns, "normal", simulation_normal(random));
	cJSON_AddNumberToObject(columns, "skewed", exp(1.2 * simulation_normal(random)));
	cJSON_AddNumberToObject(columns, "rare", g_rand_double(random) < 5.0 / ratings->item_count);
	cJSON_AddNumberToObject(columns, "by_family", of_family[item->family]);
	cJSON_AddNumberToObject(columns, "rare_family", fabs(of_family[item->family + 1]) > 1.5);
	cJSON_AddNumberToObject(columns, "by_application",
	                        g_ascii_strtod(item->application + strlen("app"), NULL) +
	                            simulation_normal(random));
	cJSON_AddNumberToObject(columns, "seeded", is_seeded);
	cJSON_AddNumberToObject(columns, "echo", is_seeded + 0.15 * simulation_normal(random));
}

typedef struct {
	double weights, given, excluded; /* how many: in all, with an interval, and with one that excludes 0 */
	double sum, squares;
} Tally;

/* `tallies` go by the design's columns. */
static void
run_once(const Design *design, GStrv columns, Tally *tallies, GRand *random)
{
	Ratings *ratings = study_design_simulate(&design->study, random);
	g_autoptr(ItemValues) values = item_values_new();
	g_autofree double *of_family = g_new0(double, ratings->item_count + 1);

	for (guint i = 0; i <= ratings->item_count; i++)
		of_family[i] = simulation_normal(random);
	for (guint i = 0; i < ratings->item_count; i++)
		describe_item(item_values_get(values, ratings->items[i].name), ratings, i, of_family, random);

	g_autoptr(Training) training =
	    training_new(ratings, USUAL_SCALE, values, &(TrainingFiles){ "", NULL, columns }, NULL);
	g_autoptr(SeverityModel) model = training_fit(training, NULL, DEFAULT_RECALL);
	g_autofree Interval *intervals = weight_intervals(training, model);

	for (guint term = 0; term < model->terms->len; term++) {
		const Interval *weight = &intervals[term];
		Tally *tally = tallies;

		while (!g_str_equal(columns[tally - tallies], g_array_index(model->terms, Term, term).column))
			tally++;
		g_assert_true(weight->reason != NULL ? isnan(weight->lower) : weight->lower < weight->upper);
		tally->weights++;
		tally->given += weight->reason == NULL;
		tally->excluded += weight->lower > 0 || weight->upper < 0;
		tally->sum += weight->value;
		tally->squares += square(weight->value);
	}
}

static Tally *
simulate(const Design *design, GStrv columns, guint runs)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(design->study.name));
	Tally *tallies = g_new0(Tally, g_strv_length(columns));

	for (guint run = 0; run < runs; run++)
		run_once(design, columns, tallies, random);
	return tallies;
}

/* Withheld intervals do not count as right. Fewer intervals than FULL_RUNS get three standard errors of room.
 */
static void
test_a_true_zero_is_seldom_excluded(const void *data)
{
	const Design *design = data;
	g_auto(GStrv) columns = g_strsplit(design->columns, ",", -1);
	g_autofree Tally *tallies = simulate(design, columns, g_test_slow() ? FULL_RUNS : QUICK_RUNS);
	double given = 0, weights = 0;

	for (guint i = 0; columns[i] != NULL; i++) {
		const Tally *tally = &tallies[i];
		double limit = fmax(MOST_ERRORS, ALPHA + 3 * sqrt(ALPHA * (1 - ALPHA) / tally->given));

		g_test_message("%-20s %-14s %5.1f%% exclude 0, of the %3.0f%% that have an interval",
		               design->study.name, columns[i], 100 * tally->excluded / tally->given,
		               100 * tally->given / tally->weights);
		if ((design->study.shift == 0 || !g_str_equal(columns[i], "seeded")) &&
		    tally->excluded > limit * tally->given)
			g_test_fail_printf("too many for %s", columns[i]);
		given += tally->given;
		weights += tally->weights;
	}
	g_assert_cmpfloat(given, >, 0.6 * weights);
}

/* Against a test that is told the weight's true standard error. */
static void
test_power_is_near_the_best(void)
{
	static const Design PLAIN[] = {
		{ { "40 items", 40, 6, .raters = 20, .shift = 0.7 }, "seeded,normal" },
		{ { "120 items", 120, 6, .raters = 30, .shift = 0.4 }, "seeded,normal,skewed,area" },
		{ { "300 items", 300, 6, .raters = 75, .applications = 3, .shift = 0.25 },
		  "seeded,normal,skewed,area" },
	};
	guint runs = g_test_slow() ? FULL_RUNS : 4 * QUICK_RUNS;

	for (const Design *design = PLAIN; design < PLAIN + G_N_ELEMENTS(PLAIN); design++) {
		g_auto(GStrv) columns = g_strsplit(design->columns, ",", -1);
		g_autofree Tally *tally = simulate(design, columns, runs);
		double mean = tally->sum / runs, error = sqrt(tally->squares / runs - square(mean));
		double best = normal_below(mean / error - normal_quantile(1 - ALPHA / 2));

		g_test_message("%s: power %.1f%%, at best %.1f%%", design->study.name, 100 * tally->excluded / runs,
		               100 * best);
		g_assert_cmpfloat(tally->excluded / runs, >, best - (g_test_slow() ? 0.1 : 0.15));
	}
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (const Design *design = DESIGNS; design < DESIGNS + G_N_ELEMENTS(DESIGNS); design++) {
		g_autofree char *path = g_strconcat("/weights/true-zero/", design->study.name, NULL);

		g_test_add_data_func(path, design, test_a_true_zero_is_seldom_excluded);
	}
	g_test_add_func("/weights/power-is-near-the-best", test_power_is_near_the_best);
	return g_test_run();
}
