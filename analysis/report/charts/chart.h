/*
 * The look that all charts share, and the marks that they are drawn with. Colours are told apart by the
 * colour-blind, and never carry a meaning alone. Coordinates are SVG's: y grows downwards.
 */
#pragma once

#include "base/json.h"
#include "base/render/number_format.h"

#define CHART_WIDTH 680
#define CHART_LINE_HEIGHT 20

#define CHART_INK "#1c2430"
#define CHART_MUTED "#5a6472"
#define CHART_GRID "#e3e6ea"
#define CHART_SHADE "#edf1f5"
#define CHART_BAND "#cce3f0"

/* What a chart says in words. */
typedef struct {
	const char *title;       /* for screen readers and file browsers */
	const char *description; /* the same, at more length */
	const char *x_label, *y_label;
	const char *stamp; /* drawn above the chart, such as "Simulated ratings"; may be NULL */
} ChartText;

typedef struct {
	cJSON *view;
	double height; /* used so far; the next part starts here */
} Chart;

typedef struct {
	const char *colour;
	const char *dashes; /* NULL for a solid line */
	double width;
} Pen;

typedef enum {
	ALIGN_START,
	ALIGN_MIDDLE,
	ALIGN_END
} Align;

/* Maps values onto pixels. */
typedef struct {
	double low, high, step;
	double from, to;
	NumberFormat format; /* FORMAT_PLAIN, or one that shows shares times 100 */
} Axis;

Chart chart_begin(const ChartText *text);

/* The SVG, which stands alone as a file and can be put into HTML as it is. Frees the chart. */
GString *chart_finish(Chart *chart);

/* The colour and dashes of the nth series. */
Pen chart_series_pen(guint series);

void chart_box(Chart *chart, double x, double y, double width, double height, const char *fill);
void chart_line(Chart *chart, double x1, double y1, double x2, double y2, Pen pen);

/* Adds a point to the data of an SVG path, for chart_path. */
void chart_path_to(GString *path, double x, double y);
void chart_path(Chart *chart, const GString *path, Pen pen, const char *fill);

/* A square, or a diamond for an estimate that sums up others. */
void chart_marker(Chart *chart, double x, double y, bool is_summary, const char *colour);

/* `y` is the middle of the line. */
void chart_text(Chart *chart, double x, double y, Align align, const char *colour, const char *text);
void chart_bold_text(Chart *chart, double x, double y, Align align, const char *text);

/* An estimate, on the generous side. */
double chart_text_width(const char *text);

/* The text, with its middle left out if it is too wide. */
char *chart_shorten(const char *text, double width);

/* One line or more of keys at the chart's present height. A pen of width 0 stands for a filled box. */
void chart_legend(Chart *chart, double left, const char *const *labels, const Pen *pens, guint count);

/* An axis that covers low to high, and ends on round numbers. */
Axis chart_axis(double low, double high, double from, double to, NumberFormat format);
double chart_position(const Axis *axis, double value);

/* Grid lines from `top` to `bottom`, with the numbers and the label below. Sets the chart's height. */
void chart_draw_x_axis(Chart *chart, const Axis *x, double top, double bottom, const char *label);

/* Grid lines across `x`, with the numbers and the label to the left. */
void chart_draw_y_axis(Chart *chart, const Axis *y, const Axis *x, const char *label);
