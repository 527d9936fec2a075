#include "lab/severity/model/ordinal.h"

#include "analysis/math/cholesky.h"
#include "analysis/math/numbers.h"

#define PRIOR_RATINGS 0.1
#define RIDGE_PER_RATING 0.1 /* of an item: its ratings are correlated, so the prior grows with them */
#define MOST_STEPS 100
#define MOST_HALVINGS 40
#define LEAST_GAIN 1e-12 /* a gain in the log-likelihood, as a share of it */

/* The log-likelihood, its gradient, and the lower triangle of its negated Hessian. */
typedef struct {
	double value;
	double *gradient, *information; /* both NULL for the value alone */
} Likelihood;

static double
logistic(double x)
{
	return 1 / (1 + exp(-x));
}

/* A product in place of the difference of two logistics, which would cancel far out in a tail. */
void
ordinal_chances(const double *thresholds, guint levels, double score, double *chances)
{
	for (guint level = 0; level < levels; level++) {
		double lower = level > 0 ? thresholds[level - 1] : -INFINITY;
		double upper = level + 1 < levels ? thresholds[level] : INFINITY;

		chances[level] = logistic(upper - score) * logistic(score - lower) * -expm1(lower - upper);
	}
}

double
ordinal_score(const double *weights, const double *values, guint terms)
{
	double score = 0;

	for (guint term = 0; term < terms; term++)
		score += weights[term] * values[term];
	return score;
}

/*
 * By the product above, a level's log chance is a function of each of its thresholds less the score, plus one
 * of the gap between them. So a threshold's derivatives come from the ratings on its two sides.
 * The information is that of `informing`: the counts again for the observed one, or their expected values.
 */
static void
add_derivatives(Likelihood *likelihood, const OrdinalData *data, const double *thresholds, double score,
                const double *values, const double *counts, const double *informing)
{
	guint cuts = data->levels - 1, terms = data->terms, size = cuts + terms;
	double score_gradient = 0, score_information = 0;

	for (guint k = 0; k < cuts; k++) {
		double below = logistic(thresholds[k] - score);
		double first_derivative = counts[k] * (1 - below) - counts[k + 1] * below;
		double second_derivative = (informing[k] + informing[k + 1]) * below * (1 - below);

		likelihood->gradient[k] += first_derivative;
		likelihood->information[k * size + k] += second_derivative;
		for (guint term = 0; term < terms; term++)
			likelihood->information[k * size + cuts + term] -= second_derivative * values[term];
		score_gradient -= first_derivative;
		score_information += second_derivative;
	}
	for (guint k = 1; k < cuts; k++) {
		double gap_derivative = 1 / expm1(thresholds[k] - thresholds[k - 1]),
		       second_derivative = informing[k] * gap_derivative * (1 + gap_derivative);

		likelihood->gradient[k] += counts[k] * gap_derivative;
		likelihood->gradient[k - 1] -= counts[k] * gap_derivative;
		likelihood->information[k * size + k] += second_derivative;
		likelihood->information[(k - 1) * size + k - 1] += second_derivative;
		likelihood->information[(k - 1) * size + k] -= second_derivative;
	}
	for (guint a = 0; a < terms; a++) {
		double *column = likelihood->information + (cuts + a) * size + cuts;

		likelihood->gradient[cuts + a] += score_gradient * values[a];
		for (guint b = a; values[a] != 0 && b < terms; b++)
			column[b] += score_information * values[a] * values[b];
	}
}

static double
total_of(const double counts[MOST_LEVELS])
{
	double total = 0;

	for (int level = 0; level < MOST_LEVELS; level++)
		total += counts[level];
	return total;
}

/* Thresholds out of order give NaN. */
static void
add_item(Likelihood *likelihood, const OrdinalData *data, const double *parameters, const double *values,
         const double counts[MOST_LEVELS])
{
	if (total_of(counts) == 0)
		return;

	double score = ordinal_score(parameters + data->levels - 1, values, data->terms), chances[MOST_LEVELS];
	ordinal_chances(parameters, data->levels, score, chances);
	for (guint level = 0; level < data->levels; level++)
		likelihood->value += counts[level] > 0 ? counts[level] * log(chances[level]) : 0;
	if (likelihood->gradient != NULL)
		add_derivatives(likelihood, data, parameters, score, values, counts, counts);
}

double
ordinal_ridge(const OrdinalData *data)
{
	double items = 0, ratings = 0;

	for (guint item = 0; item < data->items; item++) {
		double total = total_of(data->counts[item]);

		items += total > 0;
		ratings += total;
	}
	return 1 + RIDGE_PER_RATING * ratings / MAX(items, 1);
}

static double
log_likelihood(const OrdinalData *data, const double *parameters, Likelihood likelihood)
{
	guint cuts = data->levels - 1, size = cuts + data->terms;
	g_autofree double *average_item = g_new0(double, size);
	double ridge = ordinal_ridge(data), prior[MOST_LEVELS] = { 0 };

	for (guint level = 0; level < data->levels; level++)
		prior[level] = PRIOR_RATINGS;
	add_item(&likelihood, data, parameters, average_item, prior);
	for (size_t item = 0; item < data->items; item++)
		add_item(&likelihood, data, parameters, data->values + item * data->terms, data->counts[item]);
	for (guint i = cuts; i < size; i++) {
		likelihood.value -= ridge * square(parameters[i]) / 2;
		if (likelihood.gradient != NULL) {
			likelihood.gradient[i] -= ridge * parameters[i];
			likelihood.information[i * size + i] += ridge;
		}
	}
	return likelihood.value;
}

/* One step of Newton's method, halved until the likelihood rises, which is concave. False when done. */
static bool
newton_step(const OrdinalData *data, double *parameters)
{
	guint size = data->levels - 1 + data->terms;
	g_autofree double *step = g_new0(double, size), *information = g_new0(double, size *size);
	g_autofree double *tried = g_new0(double, size);
	double before = log_likelihood(data, parameters, (Likelihood){ 0, step, information });

	if (!cholesky_solve(information, size, step, 1, size))
		return false;
	for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
		for (guint i = 0; i < size; i++)
			tried[i] = parameters[i] + ldexp(step[i], -halvings);

		double gain = log_likelihood(data, tried, (Likelihood){ 0 }) - before;
		if (gain >= 0) {
			memcpy(parameters, tried, size * sizeof *tried);
			return gain > LEAST_GAIN * fabs(before);
		}
	}
	return false;
}

double *
ordinal_fit(const OrdinalData *data)
{
	guint cuts = data->levels - 1;
	double *parameters = g_new0(double, cuts + data->terms);

	for (guint k = 0; k < cuts; k++)
		parameters[k] = log((k + 1.0) / (cuts - k)); /* all levels equally likely */
	for (int step = 0; step < MOST_STEPS && newton_step(data, parameters); step++)
		continue;
	return parameters;
}

void
ordinal_level_gradients(const OrdinalData *data, const double *parameters, size_t item,
                        LevelGradient *by_level)
{
	guint cuts = data->levels - 1;
	double score = ordinal_score(parameters + cuts, data->values + item * data->terms, data->terms);
	double chances[MOST_LEVELS], ratings = total_of(data->counts[item]);

	ordinal_chances(parameters, data->levels, score, chances);
	for (guint level = 0; level < data->levels; level++) {
		double lower = level > 0 ? parameters[level - 1] : -INFINITY;
		double upper = level < cuts ? parameters[level] : INFINITY;
		double below = logistic(lower - score), above = logistic(score - upper),
		       gap = 1 / expm1(upper - lower);

		by_level[level] =
		    (LevelGradient){ -below - gap, above + gap, below - above, ratings * chances[level] };
	}
}

void
ordinal_sum_items(const OrdinalData *data, const double *parameters, const guint *items, guint count,
                  double *gradient, double *information)
{
	guint cuts = data->levels - 1, size = cuts + data->terms;

	memset(gradient, 0, size * sizeof *gradient);
	memset(information, 0, (size_t)size * size * sizeof *information);
	for (const guint *item = items; item < items + count; item++) {
		const double *values = data->values + (size_t)*item * data->terms, *counts = data->counts[*item];
		double score = ordinal_score(parameters + cuts, values, data->terms), expected[MOST_LEVELS] = { 0 };

		ordinal_chances(parameters, data->levels, score, expected);
		for (guint level = 0; level < data->levels; level++)
			expected[level] *= total_of(counts);
		add_derivatives(&(Likelihood){ 0, gradient, information }, data, parameters, score, values, counts,
		                expected);
	}
}
