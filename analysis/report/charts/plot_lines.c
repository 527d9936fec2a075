#include "analysis/report/charts/plots.h"

#include <math.h>

#define PLOT_HEIGHT 280

typedef struct {
	double low, high;
} Range;

static void
draw_line(Chart *chart, const Axis *x, const Axis *y, const Line *line, Pen pen)
{
	g_autoptr(GString) path = g_string_new(NULL);
	double last_across = NAN, last_level = NAN;

	for (guint i = 0; i < line->count; i++) {
		double across = chart_position(x, line->x[i]), level = chart_position(y, line->y[i]);
		bool is_hidden = fabs(across - last_across) < 0.5 && fabs(level - last_level) < 0.5;

		if (!isfinite(across) || !isfinite(level) || is_hidden)
			continue;
		if (line->style == LINE_STEPS && path->len > 0)
			chart_path_to(path, across, last_level);
		if (line->style == LINE_MARKED || line->style == LINE_POINTS)
			chart_marker(chart, across, level, false, pen.colour);
		chart_path_to(path, across, level);
		last_across = across;
		last_level = level;
	}
	if (line->style != LINE_POINTS && path->len > 0)
		chart_path(chart, path, pen, NULL);
}

static void
draw_legend(Chart *chart, double left, const Lines *lines)
{
	g_autofree const char **labels = g_new(const char *, lines->count + 1);
	g_autofree Pen *pens = g_new(Pen, lines->count + 1);
	guint keys = 0;

	for (; keys < lines->count; keys++) {
		labels[keys] = lines->lines[keys].label;
		pens[keys] = chart_series_pen(keys);
		if (lines->lines[keys].style == LINE_POINTS)
			pens[keys].width = 0;
	}
	if (lines->shade_label != NULL) {
		labels[keys] = lines->shade_label;
		pens[keys++] = (Pen){ CHART_SHADE };
	}
	chart_legend(chart, left, labels, pens, keys);
}

/* Of two names that would overlap, the later one is left out. */
static void
draw_named_axis(Chart *chart, const Axis *x, const Axis *y, const char *const *names, const char *label)
{
	double free_from = -INFINITY;

	for (guint i = 0; names[i] != NULL; i++) {
		g_autofree char *name = chart_shorten(names[i], 110);
		double at = chart_position(x, i), reach = chart_text_width(name) / 2 + 3;

		if (at - reach < free_from)
			continue;
		chart_line(chart, at, y->to, at, y->from + 4, (Pen){ CHART_GRID, NULL, 1 });
		chart_text(chart, at, y->from + 14, ALIGN_MIDDLE, CHART_MUTED, name);
		free_from = at + reach;
	}
	chart_text(chart, (x->from + x->to) / 2, y->from + 34, ALIGN_MIDDLE, CHART_INK, label);
	chart->height = y->from + 44;
}

static void
cover(Range *range, const double *values, guint count)
{
	for (guint i = 0; i < count; i++) {
		if (isfinite(values[i]))
			*range = (Range){ fmin(range->low, values[i]), fmax(range->high, values[i]) };
	}
}

GString *
plot_lines(const ChartText *text, const Lines *lines)
{
	Range across = { INFINITY, -INFINITY }, up = { 0, lines->y_at_least };

	for (const Line *line = lines->lines; line < lines->lines + lines->count; line++) {
		cover(&across, line->x, line->count);
		cover(&up, line->y, line->count);
	}
	if (across.low > across.high)
		return NULL;

	Chart chart = chart_begin(text);
	Axis x = lines->x_names != NULL
	             ? (Axis){ -0.5, g_strv_length((GStrv)lines->x_names) - 0.5, 1, 76, CHART_WIDTH - 30 }
	             : chart_axis(across.low, across.high, 76, CHART_WIDTH - 30, lines->x_format);
	draw_legend(&chart, x.from, lines);

	Axis y = chart_axis(up.low, up.high > up.low ? up.high : 1, chart.height + 4 + PLOT_HEIGHT,
	                    chart.height + 4, lines->y_format);
	double shade = chart_position(&x, lines->shade_from);
	if (lines->shade_label != NULL)
		chart_box(&chart, shade, y.to, chart_position(&x, lines->shade_to) - shade, PLOT_HEIGHT, CHART_SHADE);
	chart_draw_y_axis(&chart, &y, &x, text->y_label);
	if (lines->x_names != NULL)
		draw_named_axis(&chart, &x, &y, lines->x_names, text->x_label);
	else
		chart_draw_x_axis(&chart, &x, y.to, y.from, text->x_label);
	for (guint i = 0; i < lines->count; i++)
		draw_line(&chart, &x, &y, &lines->lines[i], chart_series_pen(i));
	return chart_finish(&chart);
}
