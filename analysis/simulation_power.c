#include "analysis/comparison/contrast.h"
#include "analysis/comparison/design.h"
#include "analysis/math/distributions.h"
#include "analysis/simulation.h"

static void
count_verdicts(const Dataset *data, Power *power)
{
	const Group *a = data->main_a, *b = data->main_b;
	PairTest test = pair_test(pair_design(data, a, b));
	Contrast contrast =
	    contrast_of(data, a, b, test == TEST_ADJUSTED_MEAN ? estimate_adjusted : estimate_difference);

	power->different += (test == TEST_KS ? contrast_ks(data, a, b).p : estimate_p(contrast.mean)) < ALPHA;
	power->equivalent += contrast.mean_within_margin && contrast.severe_within_margin;
	power->at_least_as_severe += contrast.at_least_as_severe == CLAIM_SUPPORTED;
}

bool
simulation_power(const Simulation *simulation, const Ratings *design, const AnalysisSettings *settings,
                 guint runs, GRand *random, Power *power, GError **error)
{
	g_autofree Rating *rows = g_memdup2(design->rows, design->count * sizeof(Rating));
	Ratings simulated = *design;
	Power counts = { 0 };

	simulated.rows = rows;
	for (guint run = 0; run < runs; run++) {
		simulation_generate(simulation, &simulated, random);
		g_autoptr(Dataset) data = dataset_new(&simulated, settings, error);

		if (data == NULL)
			return false;
		if (data->main_a == NULL)
			return error_set(error, ERROR_INVALID, "Power needs both real and seeded faults to compare.");
		count_verdicts(data, &counts);
	}
	*power = (Power){ counts.different / runs, counts.equivalent / runs, counts.at_least_as_severe / runs };
	return true;
}
