#include "analysis/simulation.h"

#include "analysis/math/distributions.h"
#include "base/origin.h"

#define SPAN 4.0          /* of any scale, in the units of the model */
#define MIDDLE (SPAN / 2) /* between the means of real and of seeded faults */
#define TOTAL_SD (SIMULATION_SD * SPAN)
#define CONTROL_MEAN (-0.8) /* most people see nothing wrong, and a few do */
#define CONTROL_SD 0.4

/* Careful, ordinary and careless raters are equally common. The mean square is 1. */
static const double NOISE_VARIANCES[] = { 0.5, 1, 1.5 };

static bool
has_origin(const RatedItem *item, Origin origin)
{
	return g_str_equal(item->origin != NULL ? item->origin : origin_name(ORIGIN_REAL), origin_name(origin));
}

static double
level_width(Scale scale)
{
	return SPAN / (scale.highest - scale.lowest);
}

/* Of the levels given: E[y], E[y^2], and the mean square of the items' own expected ratings. */
typedef struct {
	double mean, squares, item_squares;
} Moments;

static void
add_item(Moments *moments, const Simulation *simulation, double severity, double weight)
{
	const guint kinds = G_N_ELEMENTS(NOISE_VARIANCES);
	double mean = 0;

	for (guint kind = 0; kind < kinds; kind++) {
		double sd = sqrt(square(simulation->rater_sd) + NOISE_VARIANCES[kind] * square(simulation->noise_sd));

		for (int level = 1; level < scale_levels(simulation->scale); level++) {
			double reached =
			    normal_below((severity - (level - 0.5) * level_width(simulation->scale)) / sd) / kinds;

			mean += reached;
			moments->squares += weight * (2 * level - 1) * reached;
		}
	}
	moments->mean += weight * mean;
	moments->item_squares += weight * square(mean);
}

static Moments
origin_moments(const Simulation *simulation, double mean)
{
	const double step = 0.125;
	Moments moments = { 0 };

	for (int i = -40; i <= 40; i++)
		add_item(&moments, simulation, mean + i * step * simulation->item_sd,
		         step * exp(-square(i * step) / 2) / sqrt(2 * G_PI));
	return moments;
}

/* `gap` and the items' share of the variance are before the cut. */
static Simulation
model_at(Scale scale, double item_share, double gap)
{
	return (Simulation){ MIDDLE - gap / 2,
		                 MIDDLE + gap / 2,
		                 TOTAL_SD * sqrt(item_share),
		                 TOTAL_SD * sqrt((1 - item_share) * SIMULATION_RATER_SHARE),
		                 TOTAL_SD * sqrt((1 - item_share) * (1 - SIMULATION_RATER_SHARE)),
		                 scale };
}

/* The cut shrinks a gap by a factor that changes only slowly, so correcting for it again and again converges.
 */
static Simulation
model_with_shift(Scale scale, double item_share, double shift)
{
	Simulation simulation = model_at(scale, item_share, shift * level_width(scale));

	for (int round = 0; round < 10 && fabs(shift) > 1e-9; round++) {
		double reached = origin_moments(&simulation, simulation.seeded_mean).mean -
		                 origin_moments(&simulation, simulation.real_mean).mean;

		simulation =
		    model_at(scale, item_share, (simulation.seeded_mean - simulation.real_mean) * shift / reached);
	}
	return simulation;
}

static double
agreement_of(const Simulation *simulation, double seeded_share)
{
	Moments real = origin_moments(simulation, simulation->real_mean);
	Moments seeded = origin_moments(simulation, simulation->seeded_mean);
	double mean = real.mean + seeded_share * (seeded.mean - real.mean);

	return (real.item_squares + seeded_share * (seeded.item_squares - real.item_squares) - square(mean)) /
	       (real.squares + seeded_share * (seeded.squares - real.squares) - square(mean));
}

static double
seeded_share_of(const Ratings *design)
{
	guint faulty = 0, real = 0;

	for (guint item = 0; item < design->item_count; item++) {
		faulty += !has_origin(&design->items[item], ORIGIN_NONE);
		real += has_origin(&design->items[item], ORIGIN_REAL);
	}
	return faulty == 0 ? 0 : 1 - (double)real / faulty;
}

bool
simulation_calibrate(Simulation *simulation, Scale scale, const Ratings *design, double agreement,
                     double shift, GError **error)
{
	if (!(agreement >= 0 && agreement <= SIMULATION_MAX_AGREEMENT))
		return error_set(error, ERROR_INVALID, "The agreement must be from 0 to %g, not %g.",
		                 SIMULATION_MAX_AGREEMENT, agreement);
	if (!(fabs(shift) <= simulation_max_shift(scale)))
		return error_set(error, ERROR_INVALID, "The shift must be from %g to %g levels, not %g.",
		                 -simulation_max_shift(scale), simulation_max_shift(scale), shift);
	double seeded_share = seeded_share_of(design), low = 0, high = 1;

	*simulation = model_with_shift(scale, 0, shift);
	double least = agreement_of(simulation, seeded_share);
	if (agreement < least - 1e-4)
		return error_set(
		    error, ERROR_INVALID,
		    "A shift of %g levels alone makes raters agree at %.2f. Ask for that much agreement, or "
		    "for a smaller shift.",
		    shift, ceil(100 * least) / 100);
	for (int step = 0; step < 14 && agreement > least + 1e-4; step++) {
		double middle = (low + high) / 2;

		*simulation = model_with_shift(scale, middle, shift);
		*(agreement_of(simulation, seeded_share) < agreement ? &low : &high) = middle;
	}
	return true;
}

double
simulation_normal(GRand *random)
{
	return normal_quantile((g_rand_int(random) + 0.5) / 0x1p32);
}

static double
random_severity(const Simulation *simulation, const RatedItem *item, double of_family, GRand *random)
{
	if (has_origin(item, ORIGIN_NONE))
		return CONTROL_MEAN + CONTROL_SD * simulation_normal(random);
	return (has_origin(item, ORIGIN_REAL) ? simulation->real_mean : simulation->seeded_mean) +
	       simulation->item_sd * (of_family + sqrt(1 - simulation->likeness) * simulation_normal(random));
}

void
simulation_generate(const Simulation *simulation, Ratings *design, GRand *random)
{
	g_autofree double *severities = g_new0(double, design->item_count + 1);
	g_autofree double *biases = g_new0(double, design->rater_count + 1);
	g_autofree double *noises = g_new0(double, design->rater_count + 1);
	g_autofree double *families = g_new0(double, design->item_count + 1);

	for (guint family = 0; simulation->likeness > 0 && family < design->item_count; family++)
		families[family] = sqrt(simulation->likeness) * simulation_normal(random);
	for (guint item = 0; item < design->item_count; item++)
		severities[item] =
		    random_severity(simulation, &design->items[item], families[design->items[item].family], random);
	for (guint rater = 0; rater < design->rater_count; rater++) {
		biases[rater] = simulation->rater_sd * simulation_normal(random);
		noises[rater] = simulation->noise_sd *
		                sqrt(NOISE_VARIANCES[g_rand_int_range(random, 0, G_N_ELEMENTS(NOISE_VARIANCES))]);
	}
	for (Rating *row = design->rows; row != design->rows + design->count; row++) {
		double felt =
		    severities[row->item] + biases[row->rater] + noises[row->rater] * simulation_normal(random);

		row->value =
		    simulation->scale.lowest + (int)(CLAMP(felt, 0, SPAN) / level_width(simulation->scale) + 0.5);
	}
	design->simulated = true;
}
