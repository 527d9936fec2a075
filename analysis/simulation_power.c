#include "analysis/comparison/comparison.h"
#include "analysis/simulation.h"

static void
count_verdicts(const Dataset *data, Power *power)
{
	Comparison comparison = comparison_of(data, data->main_a, data->main_b);

	power->different += comparison.different == FINDING_YES;
	power->equivalent += comparison.equivalent == FINDING_YES;
	power->at_least_as_severe += comparison.at_least_as_severe == CLAIM_SUPPORTED;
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
