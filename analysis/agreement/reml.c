/*
 * Newton's method on x, where a variance ratio is sinh(x)^2 over the factor's mean size. The deviance is even
 * in x, so a variance of 0 is an ordinary minimum; and for large ratios x is a logarithm, so one step fits
 * all.
 */
#include "analysis/agreement/reml.h"

#include "analysis/math/numbers.h"

#define LONGEST_STEP 1.0
#define MAX_STEPS 200
#define LOWEST_START 0.2 /* x = 0 is always level, so a search from there would never leave */

/* With less than this left for the error, the deviance can have several minima. */
#define FEW_RESIDUAL_DF 20
#define SAME_DEVIANCE 1e-8

typedef struct {
	double outer, inner;
} Point;

typedef struct {
	Solver *solver;
	Point sizes;      /* the mean number of ratings in a level */
	double last_step; /* it leaves an error near its square */
} Search;

typedef struct {
	Point x;
	MixedFit fit;
} Probe;

static Point
ratios_at(const Search *search, Point x)
{
	return (Point){ square(sinh(x.outer)) / search->sizes.outer,
		            square(sinh(x.inner)) / search->sizes.inner };
}

static Probe
probe(const Search *search, double outer, double inner)
{
	Point x = { outer, inner }, ratios = ratios_at(search, x);

	return (Probe){ x, solver_mixed(search->solver, ratios.outer, ratios.inner) };
}

static double
rise(const Search *search, const Probe *from, double outer, double inner)
{
	return probe(search, from->x.outer + outer, from->x.inner + inner).fit.deviance - from->fit.deviance;
}

/* The deviance's rounding error grows with the ratios, and the differences must stay clear of it. */
static double
difference_step(Point x)
{
	double rounding = DBL_EPSILON / 10 * square(cosh(fmax(fabs(x.outer), fabs(x.inner))));

	return fmin(0.1, fmax(2e-4, cbrt(rounding)));
}

/* Along one axis of the Hessian. Where the deviance curves down, a long step leaves the ridge. */
static double
step_along(double slope, double curvature)
{
	if (curvature < -1e-4)
		return copysign(LONGEST_STEP, -slope);
	double step = -slope / fmax(curvature, 1e-6);

	return CLAMP(step, -LONGEST_STEP, LONGEST_STEP);
}

static Point
newton_step(const Search *search, const Probe *from)
{
	double h = difference_step(from->x);
	/* In this order the solver eliminates only twice. */
	double inner_up = rise(search, from, 0, h);
	double inner_down = rise(search, from, 0, -h);
	double outer_up = rise(search, from, h, 0);
	double both_up = rise(search, from, h, h);
	double outer_down = rise(search, from, -h, 0);

	Point slope = { (outer_up - outer_down) / (2 * h), (inner_up - inner_down) / (2 * h) };
	Point curvature = { (outer_up + outer_down) / (h * h), (inner_up + inner_down) / (h * h) };
	double mixed = (both_up - outer_up - inner_up) / (h * h);

	double angle = atan2(2 * mixed, curvature.outer - curvature.inner) / 2, c = cos(angle), s = sin(angle);
	double first = step_along(c * slope.outer + s * slope.inner,
	                          c * c * curvature.outer + 2 * c * s * mixed + s * s * curvature.inner);
	double second = step_along(c * slope.inner - s * slope.outer,
	                           s * s * curvature.outer - 2 * c * s * mixed + c * c * curvature.inner);

	return (Point){ c * first - s * second, s * first + c * second };
}

/* A millionth of the residual variance is none. Where 0 is only just the optimum, the search stops short of
 * it. */
static double
snap_to_zero(double x)
{
	return fabs(x) < 1e-3 ? 0 : x;
}

/* Its last probe is the one that it returns. */
static Probe
descend(const Search *search, Point start)
{
	Probe now = probe(search, start.outer, start.inner);

	for (int steps = 0; steps < MAX_STEPS; steps++) {
		Point step = newton_step(search, &now);
		Probe next = now;

		if (!isfinite(step.outer + step.inner))
			break;
		while (!(next.fit.deviance < now.fit.deviance)) {
			Point x = { now.x.outer + step.outer, now.x.inner + step.inner };

			if (hypot(step.outer, step.inner) < search->last_step)
				return probe(search, snap_to_zero(x.outer), snap_to_zero(x.inner));
			next = probe(search, x.outer, x.inner);
			step = (Point){ step.outer / 2, step.inner / 2 };
		}
		now = next;
	}
	return (Probe){ now.x, { INFINITY, NAN } };
}

static double
start_at(double variance_ratio, double size)
{
	return fmax(LOWEST_START, asinh(sqrt(variance_ratio * size)));
}

/* Fails if two minima are equally low, as when items and raters could swap places. */
static Probe
search_corners(const Search *search, Probe best)
{
	static const Point corners[] = {
		{ LOWEST_START, LOWEST_START }, { LOWEST_START, 2 }, { 2, LOWEST_START }, { 3, 3 }
	};
	bool tied = false;

	for (guint i = 0; i < G_N_ELEMENTS(corners); i++) {
		Probe other = descend(search, corners[i]);
		double apart =
		    hypot(fabs(other.x.outer) - fabs(best.x.outer), fabs(other.x.inner) - fabs(best.x.inner));

		if (other.fit.deviance < best.fit.deviance - SAME_DEVIANCE) {
			best = other;
			tied = false;
		} else if (other.fit.deviance < best.fit.deviance + SAME_DEVIANCE && apart > LOWEST_START) {
			tied = true;
		}
	}
	if (tied || !isfinite(best.fit.deviance))
		return (Probe){ best.x, { INFINITY, NAN } };
	return probe(search, best.x.outer, best.x.inner);
}

Variances
reml_fit(Solver *solver, const Layout *layout, Variances start, double precision)
{
	double count = layout->cell_starts[layout->outer_count];
	double residual_df = count - layout->outer_count - layout->inner_count + layout->component_count;
	bool items_first = layout->items_are_outer;
	Search search = { solver,
		              { count / layout->outer_count, count / layout->inner_count },
		              sqrt(precision / 2) };
	Probe best = descend(
	    &search,
	    (Point){ start_at((items_first ? start.item : start.rater) / start.residual, search.sizes.outer),
	             start_at((items_first ? start.rater : start.item) / start.residual, search.sizes.inner) });

	if (residual_df < FEW_RESIDUAL_DF || !isfinite(best.fit.deviance))
		best = search_corners(&search, best);
	Point ratios = ratios_at(&search, best.x);
	double residual = best.fit.residual;

	return (Variances){ residual * (items_first ? ratios.outer : ratios.inner),
		                residual * (items_first ? ratios.inner : ratios.outer), residual };
}
