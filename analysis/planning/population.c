#include "analysis/planning/population.h"

#include "analysis/math/distributions.h"
#include "analysis/simulation.h"

#define HALVINGS 20
#define NODES 60 /* to each side of the mean, over 5 SDs */

/* Before the cut, where level k lies around k. */
typedef struct {
	Scale scale;
	double middle, sd;
	double gap; /* between the origins' means */
} Model;

/* Of a level, and of whether it is severe. */
typedef struct {
	double level, severe;
	double level_squares, severe_squares, products;
} Moments;

static Moments
moments_of(Scale scale, double mean, double sd)
{
	Moments moments = { 0 };
	int severe = scale_severe_level(scale);

	for (int level = 1; level < scale_levels(scale); level++) {
		double reached = normal_below((mean - (level - 0.5)) / sd);

		moments.level += reached;
		moments.level_squares += (2 * level - 1) * reached;
		moments.severe += level == severe ? reached : 0;
		moments.products += (level == severe ? severe : level > severe) * reached;
	}
	moments.severe_squares = moments.severe;
	return moments;
}

/* The squares and products are of two ratings that have the share `common` of their variance in common. */
static Moments
moments_of_pair(const Model *model, double mean, double common)
{
	Moments pair = { 0 };

	if (common == 1)
		return moments_of(model->scale, mean, model->sd);
	for (int node = -NODES; node <= NODES; node++) {
		double z = 5.0 * node / NODES, weight = 5.0 / NODES * exp(-square(z) / 2) / sqrt(2 * G_PI);
		Moments one =
		    moments_of(model->scale, mean + z * model->sd * sqrt(common), model->sd * sqrt(1 - common));

		pair.level += weight * one.level;
		pair.severe += weight * one.severe;
		pair.level_squares += weight * square(one.level);
		pair.severe_squares += weight * square(one.severe);
		pair.products += weight * one.level * one.severe;
	}
	return pair;
}

typedef struct {
	double rating, severe, between;
} Covariance;

/* The mean of the two origins'. */
static Covariance
covariance_of(const Model *model, double common)
{
	Covariance sum = { 0 };

	for (int side = -1; side <= 1; side += 2) {
		Moments pair = moments_of_pair(model, model->middle + side * model->gap / 2, common);

		sum.rating += (pair.level_squares - square(pair.level)) / 2;
		sum.severe += (pair.severe_squares - square(pair.severe)) / 2;
		sum.between += (pair.products - pair.level * pair.severe) / 2;
	}
	return sum;
}

static Model
model_with_sd(const Assumptions *assumptions, double sd)
{
	Scale scale = assumptions->scale;
	double middle = isnan(assumptions->severe_share)
	                    ? (scale_levels(scale) - 1) / 2.0
	                    : scale_severe_level(scale) - 0.5 + sd * normal_quantile(assumptions->severe_share);

	return (Model){ scale, middle, sd };
}

static Model
model_of(const Assumptions *assumptions)
{
	double range = scale_levels(assumptions->scale) - 1, low = 0, high = 5 * range;
	Model model = model_with_sd(assumptions, SIMULATION_SD * range);

	for (int step = 0; step < HALVINGS && !isnan(assumptions->sd); step++) {
		model = model_with_sd(assumptions, (low + high) / 2);
		*(covariance_of(&model, 1).rating < square(assumptions->sd) ? &low : &high) = model.sd;
	}
	return model;
}

static double
gap_for(const Model *model, double difference)
{
	double low = 0, high = 20 * model->sd + 2 * scale_levels(model->scale);

	for (int step = 0; step < HALVINGS && difference > 0; step++) {
		double gap = (low + high) / 2;
		double reached = moments_of(model->scale, model->middle + gap / 2, model->sd).level -
		                 moments_of(model->scale, model->middle - gap / 2, model->sd).level;

		*(reached < difference ? &low : &high) = gap;
	}
	return low;
}

/* The items' share of the variance before the cut. It is 0 if the difference alone gives that agreement. */
static double
item_share_for(const Model *model, double agreement, double difference)
{
	double of_origins = square(difference / 2), low = 0, high = 1;
	double wanted = agreement * (covariance_of(model, 1).rating + of_origins) - of_origins;

	for (int step = 0; step < HALVINGS; step++) {
		double share = (low + high) / 2;

		*(covariance_of(model, share).rating < wanted ? &low : &high) = share;
	}
	return low;
}

Population
population_of(const Assumptions *assumptions, double difference)
{
	Model model = model_of(assumptions);

	model.gap = gap_for(&model, difference);
	double item_share = item_share_for(&model, assumptions->agreement, difference);
	Covariance all = covariance_of(&model, 1), item = covariance_of(&model, item_share);
	Covariance family = covariance_of(&model, item_share * assumptions->likeness);
	Covariance rater = covariance_of(&model, (1 - item_share) * SIMULATION_RATER_SHARE);

	return (Population){
		.rating = { all.rating, item.rating, family.rating, rater.rating },
		.severe = { all.severe, item.severe, family.severe, rater.severe },
		.between = { all.between, item.between, family.between, rater.between },
		.severe_share = moments_of(model.scale, model.middle, model.sd).severe,
	};
}
