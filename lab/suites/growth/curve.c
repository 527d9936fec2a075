#include "lab/suites/growth/curve.h"

#include <math.h>

#define MATHLIB_STANDALONE
#include <Rmath.h>

guint
shape_dimension(Shape shape)
{
	return shape >= SHAPE_PARETO ? 2 : 1;
}

bool
shape_is_finite(Shape shape)
{
	return shape != SHAPE_LOGARITHMIC && shape != SHAPE_POWER && shape != SHAPE_ROOT &&
	       shape != SHAPE_LOG_POWER;
}

/* The mean value function at a scale of 1, written so that small times lose no digits. */
static double
unit_mean(const GrowthCurve *curve, double time)
{
	double x = curve->rate * time;

	switch (curve->shape) {
	case SHAPE_LOGARITHMIC:
		return log1p(x);
	case SHAPE_POWER:
		return pow(x, curve->form);
	case SHAPE_ROOT:
		return x / (sqrt(1 + x) + 1);
	case SHAPE_DELAYED:
		return x < 0.5 ? pgamma(x, 2, 1, true, false) : 1 - (1 + x) * exp(-x);
	case SHAPE_LOG_POWER:
		return pow(curve->rate * log1p(time), curve->form);
	case SHAPE_PARETO:
		return -expm1(-curve->form * log1p(x));
	case SHAPE_WEIBULL:
		return -expm1(-pow(x, curve->form));
	case SHAPE_INFLECTION:
		return -expm1(-x) / (1 + curve->form * exp(-x));
	default:
		return -expm1(-x);
	}
}

/* The logarithm of its derivative, less that of the rate. */
static double
log_slope(const GrowthCurve *curve, double time)
{
	double x = curve->rate * time, form = curve->form;

	switch (curve->shape) {
	case SHAPE_LOGARITHMIC:
		return -log1p(x);
	case SHAPE_POWER:
		return log(form) + (form - 1) * log(x);
	case SHAPE_ROOT:
		return -M_LN2 - log1p(x) / 2;
	case SHAPE_DELAYED:
		return log(x) - x;
	case SHAPE_LOG_POWER:
		return log(form) + (form - 1) * log(curve->rate * log1p(time)) - log1p(time);
	case SHAPE_PARETO:
		return log(form) - (form + 1) * log1p(x);
	case SHAPE_WEIBULL:
		return log(form) + (form - 1) * log(x) - pow(x, form);
	case SHAPE_INFLECTION:
		return log1p(form) - x - 2 * log1p(form * exp(-x));
	default:
		return -x;
	}
}

/* 1 - height for a finite shape. It keeps its digits where nearly all failures have been seen. */
static double
unit_remaining(const GrowthCurve *curve, double time)
{
	double x = curve->rate * time;

	switch (curve->shape) {
	case SHAPE_DELAYED:
		return (1 + x) * exp(-x);
	case SHAPE_PARETO:
		return exp(-curve->form * log1p(x));
	case SHAPE_WEIBULL:
		return exp(-pow(x, curve->form));
	case SHAPE_INFLECTION:
		return (1 + curve->form) * exp(-x) / (1 + curve->form * exp(-x));
	default:
		return exp(-x);
	}
}

static double
unit_increase(const GrowthCurve *curve, double from, double to)
{
	double start = unit_mean(curve, from);

	return shape_is_finite(curve->shape) && start > 0.5
	           ? unit_remaining(curve, from) - unit_remaining(curve, to)
	           : unit_mean(curve, to) - start;
}

/* The coordinates are chosen so that the likelihood's ridges are nearly straight, which helps the search. */
static GrowthCurve
shape_at(Shape shape, const double *point, double end)
{
	GrowthCurve curve = { shape, 1, exp(point[0]) / end };

	if (shape == SHAPE_POWER || shape == SHAPE_LOG_POWER)
		return (GrowthCurve){ shape, 1, 1 / (shape == SHAPE_POWER ? end : log1p(end)), exp(point[0]) };
	if (shape_dimension(shape) == 2)
		curve.form = exp(shape == SHAPE_INFLECTION ? sinh(point[1]) : point[1]);
	if (shape == SHAPE_PARETO)
		curve.rate /= 1 + curve.form;
	return curve;
}

/* Jelinski and Moranda's N for a rate: where the sum of 1 / (N - i) over the failures is the exposure. */
static double
best_fault_count(double failures, double exposure)
{
	double low = fmax(failures, failures / exposure), high = failures / exposure + failures - 1;

	for (int step = 0; step < 60 && low < high; step++) {
		double middle = (low + high) / 2;

		if (digamma(middle + 1) - digamma(middle - failures + 1) > exposure)
			low = middle;
		else
			high = middle;
	}
	return low;
}

double
curve_at(Shape shape, const double *point, const Failures *failures, GrowthCurve *curve)
{
	double n = failures->total, sum = 0, before = 0;

	*curve = shape_at(shape, point, failures->end);

	double log_rate = log(curve->rate * failures->end);
	for (guint i = 0; i < failures->length; i++) {
		Observation seen = failures->observations[i];

		if (seen.count > 0)
			sum += seen.count * (failures->is_grouped ? log(unit_increase(curve, before, seen.time))
			                                          : log_rate + log_slope(curve, seen.time));
		before = seen.time;
	}
	if (shape == SHAPE_BINOMIAL) {
		double exposure = curve->rate * failures->end;

		curve->scale = best_fault_count(n, exposure);
		sum += lgamma(n) - lbeta(curve->scale - n + 1, n) - (curve->scale - n) * exposure - (n * log(n) - n);
	} else {
		curve->scale = n / unit_mean(curve, failures->end);
		sum += n * log(curve->scale / n);
	}
	return isfinite(sum) ? sum / n : -INFINITY;
}

double
curve_log_likelihood(double value, const Failures *failures)
{
	double n = failures->total;
	double sum = n * (value + log(n) - 1);

	for (guint i = 0; failures->is_grouped && i < failures->length; i++)
		sum -= lgamma(failures->observations[i].count + 1);
	return failures->is_grouped ? sum : sum - n * log(failures->end);
}

double
curve_mean(const GrowthCurve *curve, double time)
{
	return curve->scale * unit_mean(curve, time);
}

double
curve_remaining(const GrowthCurve *curve, const Failures *failures)
{
	if (curve->shape == SHAPE_BINOMIAL)
		return curve->scale - failures->total;
	return shape_is_finite(curve->shape) ? curve->scale * unit_remaining(curve, failures->end) : NAN;
}

double
curve_expected(const GrowthCurve *curve, const Failures *failures, double span)
{
	if (curve->shape == SHAPE_BINOMIAL)
		return curve_remaining(curve, failures) * unit_mean(curve, span);
	return curve->scale * unit_increase(curve, failures->end, failures->end + span);
}

double
curve_reliability(const GrowthCurve *curve, const Failures *failures, double span)
{
	if (curve->shape == SHAPE_BINOMIAL)
		return exp(-curve_remaining(curve, failures) * curve->rate * span);
	return exp(-curve_expected(curve, failures, span));
}
