/* The kinds of chart, drawn from plain arrays. Each returns an SVG. NaN stands for a value that is undefined.
 */
#pragma once

#include "analysis/report/charts/chart.h"
#include "analysis/report/precision.h"
#include "base/scale.h"

typedef struct {
	const char *label;
	const char *note; /* to the right of the bar */
	double shares[MOST_LEVELS];
} Bar;

/* Bars that each add up to 100%. The parts are ordered, and get darker. `parts` names them and ends in NULL.
 */
GString *plot_stacked_bars(const ChartText *text, const char *const *parts, const Bar *bars, guint count);

typedef struct {
	const char *label;
	double estimate, lower, upper;
	bool is_summary;
} ForestRow;

typedef struct {
	const ForestRow *rows;
	guint count;
	double margin; /* shaded on both sides of zero, unless it is 0 */
	Precision precision;
} Forest;

/* Estimates with their intervals, against a line at zero. */
GString *plot_forest(const ChartText *text, const Forest *forest);

typedef struct {
	double x, y;
	double lower, upper; /* of a band */
} CurvePoint;

typedef struct {
	const char *label;
	GArray *points;         /* CurvePoint, by x */
	const char *band_label; /* NULL for no band */
} Curve;

/* A gap from y1 to y2; a point, if they are equal; or a level line at y1, if x is NaN. */
typedef struct {
	const char *label;
	double x, y1, y2;
} Landmark;

typedef struct {
	const Curve *curves;
	guint count;
	bool cumulative; /* steps that rise from 0 to 100% */
	const Landmark *landmarks;
	guint landmark_count;
} Curves;

/* Curves whose y lies between 0 and 1. */
GString *plot_curves(const ChartText *text, const Curves *curves);

typedef enum {
	LINE_STRAIGHT,
	LINE_STEPS,  /* level until the next point */
	LINE_MARKED, /* straight, with a square at each point */
	LINE_POINTS, /* the squares alone */
} LineStyle;

typedef struct {
	const char *label;
	const double *x, *y;
	guint count;
	LineStyle style;
} Line;

typedef struct {
	const Line *lines;
	guint count;
	NumberFormat x_format, y_format; /* FORMAT_PLAIN, or FORMAT_PERCENT for shares */
	double y_at_least;               /* the y axis covers this, zero and every point */
	const char *const *x_names;      /* if given, they stand for x = 0, 1, ...; ends in NULL */
	const char *shade_label;         /* if given, a stretch of x is shaded */
	double shade_from, shade_to;
} Lines;

/* Lines over any range. NULL if they have no point. */
GString *plot_lines(const ChartText *text, const Lines *lines);
