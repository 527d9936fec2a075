#include "lab/suites/growth/models.h"

#include <math.h>

static void
set(double *values, double first, double second, double third)
{
	values[0] = first;
	values[1] = second;
	values[2] = third;
}

/* A curve that is nearly a step can have a factor that no double holds. */
static double
unless_zero(double factor)
{
	return factor > 0 ? factor : NAN;
}

static void
as_it_is(GrowthCurve curve, double *values)
{
	set(values, curve.scale, curve.rate, curve.form);
}

static void
basic_musa(GrowthCurve curve, double *values)
{
	set(values, curve.scale, curve.scale * curve.rate, NAN);
}

static void
musa_okumoto(GrowthCurve curve, double *values)
{
	set(values, curve.scale * curve.rate, 1 / curve.scale, NAN);
}

static void
power(GrowthCurve curve, double *values)
{
	set(values, unless_zero(curve.scale * pow(curve.rate, curve.form)), curve.form, NAN);
}

static void
schneidewind(GrowthCurve curve, double *values)
{
	set(values, curve.scale * curve.rate, curve.rate, NAN);
}

/* The table's alpha is the phi of Jelinski and Moranda. Both are given. */
static void
jelinski_moranda(GrowthCurve curve, double *values)
{
	set(values, curve.scale, curve.rate, curve.rate);
}

/* The curve fixes only b0 / b1 and alpha / b1. */
static void
littlewood_verrall(GrowthCurve curve, double *values)
{
	set(values, curve.scale, 1, curve.rate * curve.scale * curve.scale / 2);
}

static void
pareto(GrowthCurve curve, double *values)
{
	set(values, curve.scale, curve.form + 1, 1 / curve.rate);
}

static void
weibull(GrowthCurve curve, double *values)
{
	set(values, curve.scale, unless_zero(pow(curve.rate, curve.form)), curve.form);
}

/* Minus its value at time 0, the logistic curve is the inflection S with N = a c / (1 + c). */
static void
logistic(GrowthCurve curve, double *values)
{
	set(values, curve.scale * (1 + 1 / curve.form), curve.rate, curve.form);
}

const GrowthModel GROWTH_MODELS[MODELS] = {
	{ "goel-okumoto", "Goel-Okumoto", SHAPE_EXPONENTIAL, { "a", "b" }, as_it_is },
	{ "basic-musa", "Basic Musa", SHAPE_EXPONENTIAL, { "N", "lambda0" }, basic_musa },
	{ "schneidewind", "Schneidewind", SHAPE_EXPONENTIAL, { "alpha", "beta" }, schneidewind },
	{ "jelinski-moranda", "Jelinski-Moranda", SHAPE_BINOMIAL, { "N", "alpha", "phi" }, jelinski_moranda },
	{ "musa-okumoto", "Musa-Okumoto", SHAPE_LOGARITHMIC, { "lambda0", "theta" }, musa_okumoto },
	{ "duane", "Duane", SHAPE_POWER, { "a", "b" }, power },
	{ "littlewood-verrall", "Littlewood-Verrall", SHAPE_ROOT, { "b0", "b1", "alpha" }, littlewood_verrall },
	{ "pareto", "Pareto", SHAPE_PARETO, { "a", "alpha", "beta" }, pareto },
	{ "weibull", "Weibull", SHAPE_WEIBULL, { "a", "b", "c" }, weibull },
	{ "delayed-s-shaped", "Delayed S-shaped", SHAPE_DELAYED, { "a", "b" }, as_it_is },
	{ "inflection-s-shaped", "Inflection S-shaped", SHAPE_INFLECTION, { "N", "phi", "r" }, as_it_is },
	{ "logistic-growth", "Logistic growth", SHAPE_INFLECTION, { "a", "b", "c" }, logistic },
	{ "log-power", "Log power", SHAPE_LOG_POWER, { "a", "b" }, power },
};

const GrowthModel *
growth_model_of(Shape shape)
{
	const GrowthModel *model = GROWTH_MODELS;

	while (model->shape != shape)
		model++;
	return model;
}

Fit
growth_model_fit(const GrowthModel *model, const Fit fits[SHAPES])
{
	Fit fit = fits[model->shape];

	/* The inflection S alone reaches its limit, at r = 0. */
	if (fit.status == FIT_AT_LIMIT && model == growth_model_of(SHAPE_INFLECTION))
		fit.status = FIT_CONVERGED;
	return fit;
}
