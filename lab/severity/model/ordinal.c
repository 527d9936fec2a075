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
ordinal_chances(const double thresholds[THRESHOLDS], double score, double chances[LEVELS])
{
	for (int level = 0; level < LEVELS; level++) {
		double lower = level > 0 ? thresholds[level - 1] : -INFINITY;
		double upper = level < THRESHOLDS ? thresholds[level] : INFINITY;

		chances[level] = logistic(upper - score) * logistic(score - lower) * -expm1(lower - upper);
	}
}

double
ordinal_score(const double *parameters, const double *values, guint terms)
{
	double score = 0;

	for (guint term = 0; term < terms; term++)
		score += parameters[THRESHOLDS + term] * values[term];
	return score;
}

/*
 * By the product above, a level's log chance is a function of each of its thresholds less the score, plus one
 * of the gap between them. So a threshold's derivatives come from the ratings on its two sides.
 */
static void
add_derivatives(Likelihood *likelihood, const double *thresholds, double score, const double *values,
                guint terms, const double counts[LEVELS])
{
	guint size = THRESHOLDS + terms;
	double score_gradient = 0, score_information = 0;

	for (guint k = 0; k < THRESHOLDS; k++) {
		double below = logistic(thresholds[k] - score);
		double first_derivative = counts[k] * (1 - below) - counts[k + 1] * below;
		double second_derivative = (counts[k] + counts[k + 1]) * below * (1 - below);

		likelihood->gradient[k] += first_derivative;
		likelihood->information[k * size + k] += second_derivative;
		for (guint term = 0; term < terms; term++)
			likelihood->information[k * size + THRESHOLDS + term] -= second_derivative * values[term];
		score_gradient -= first_derivative;
		score_information += second_derivative;
	}
	for (guint k = 1; k < THRESHOLDS; k++) {
		double gap_derivative = 1 / expm1(thresholds[k] - thresholds[k - 1]),
		       second_derivative = counts[k] * gap_derivative * (1 + gap_derivative);

		likelihood->gradient[k] += counts[k] * gap_derivative;
		likelihood->gradient[k - 1] -= counts[k] * gap_derivative;
		likelihood->information[k * size + k] += second_derivative;
		likelihood->information[(k - 1) * size + k - 1] += second_derivative;
		likelihood->information[(k - 1) * size + k] -= second_derivative;
	}
	for (guint a = 0; a < terms; a++) {
		double *column = likelihood->information + (THRESHOLDS + a) * size + THRESHOLDS;

		likelihood->gradient[THRESHOLDS + a] += score_gradient * values[a];
		for (guint b = a; b < terms; b++)
			column[b] += score_information * values[a] * values[b];
	}
}

static double
total_of(const double counts[LEVELS])
{
	double total = 0;

	for (int level = 0; level < LEVELS; level++)
		total += counts[level];
	return total;
}

/* Thresholds out of order give NaN. */
static void
add_item(Likelihood *likelihood, const double *parameters, const double *values, guint terms,
         const double counts[LEVELS])
{
	if (total_of(counts) == 0)
		return;

	double score = ordinal_score(parameters, values, terms), chances[LEVELS];
	ordinal_chances(parameters, score, chances);
	for (int level = 0; level < LEVELS; level++)
		likelihood->value += counts[level] > 0 ? counts[level] * log(chances[level]) : 0;
	if (likelihood->gradient != NULL)
		add_derivatives(likelihood, parameters, score, values, terms, counts);
}

static guint
rated_items(const OrdinalData *data, double *ratings)
{
	guint count = 0;

	*ratings = 0;
	for (guint item = 0; item < data->items; item++) {
		count += total_of(data->counts[item]) > 0;
		*ratings += total_of(data->counts[item]);
	}
	return count;
}

static double
log_likelihood(const OrdinalData *data, const double *parameters, Likelihood likelihood)
{
	static const double PRIOR[LEVELS] = { PRIOR_RATINGS, PRIOR_RATINGS, PRIOR_RATINGS, PRIOR_RATINGS,
		                                  PRIOR_RATINGS };
	guint size = THRESHOLDS + data->terms;
	g_autofree double *average_item = g_new0(double, size);
	double ratings;
	guint items = rated_items(data, &ratings);
	double ridge = 1 + RIDGE_PER_RATING * ratings / MAX(items, 1);

	add_item(&likelihood, parameters, average_item, data->terms, PRIOR);
	for (size_t item = 0; item < data->items; item++)
		add_item(&likelihood, parameters, data->values + item * data->terms, data->terms, data->counts[item]);
	for (guint i = THRESHOLDS; i < size; i++) {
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
	guint size = THRESHOLDS + data->terms;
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

/*
 * The sandwich estimate (Liang and Zeger 1986), from the spread of each item's influence on the parameters.
 */
static void
find_errors(const OrdinalData *data, const double *parameters, double *errors)
{
	guint size = THRESHOLDS + data->terms;
	g_autofree double *influences = g_new0(double, (size_t)(data->items + 1) * size);
	g_autofree double *information = g_new0(double, size *size), *unused = g_new0(double, size *size);
	double ratings, items = rated_items(data, &ratings);

	log_likelihood(data, parameters, (Likelihood){ 0, unused, information });
	for (size_t item = 0; item < data->items; item++)
		add_item(&(Likelihood){ 0, influences + item * size, unused }, parameters,
		         data->values + item * data->terms, data->terms, data->counts[item]);

	bool is_solved = cholesky_solve(information, size, influences, data->items, size);
	for (guint i = 0; i < size; i++) {
		double squares = 0;

		for (size_t item = 0; item < data->items; item++)
			squares += square(influences[item * size + i]);
		errors[i] = is_solved ? sqrt(squares * ratio(items, items - data->terms - 1)) : NAN;
	}
}

double *
ordinal_fit(const OrdinalData *data, double *errors)
{
	double *parameters = g_new0(double, THRESHOLDS + data->terms);

	for (int k = 0; k < THRESHOLDS; k++)
		parameters[k] = log((k + 1.0) / (THRESHOLDS - k)); /* all levels equally likely */
	for (int step = 0; step < MOST_STEPS && newton_step(data, parameters); step++)
		continue;
	if (errors != NULL)
		find_errors(data, parameters, errors);
	return parameters;
}
