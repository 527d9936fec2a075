#include "analysis/report/charts/plots.h"

#include <math.h>

#define WIDEST_LABEL 190
#define BAR_HEIGHT 24
#define BAR_GAP 8
#define CURVES_HEIGHT 250

static void
draw_row_label(Chart *chart, double right, double y, const char *label, bool bold)
{
	g_autofree char *shortened = chart_shorten(label, WIDEST_LABEL);

	if (bold)
		chart_bold_text(chart, right - 10, y, ALIGN_END, shortened);
	else
		chart_text(chart, right - 10, y, ALIGN_END, CHART_INK, shortened);
}

/* Where the plot starts, if it must leave room for this label too. */
static double
widen_for(double left, const char *label)
{
	return MAX(left, MIN(chart_text_width(label), WIDEST_LABEL) + 14);
}

/* They darken steadily, so that their order survives colour blindness and grey print. */
static const char *const FEW_COLOURS[] = { "#e4e8ed", "#fbd08c", "#ee9a4d", "#b9472a", "#5f1626" };
static const char *const MANY_COLOURS[MOST_LEVELS] = { "#e4e8ed", "#f1dc62", "#f9b84e", "#f5904a",
	                                                   "#ee7468", "#c93f5c", "#a02f85", "#6f35a3",
	                                                   "#353a91", "#123a4d", "#0d0d14" };

typedef struct {
	Pen pens[MOST_LEVELS];
	const char *inks[MOST_LEVELS]; /* for the text on each */
	guint count;
} Palette;

static Palette
palette_of(guint parts)
{
	bool is_few = parts <= G_N_ELEMENTS(FEW_COLOURS);
	guint last = is_few ? G_N_ELEMENTS(FEW_COLOURS) - 1 : MOST_LEVELS - 1, first_dark = is_few ? 3 : 5;
	Palette palette = { .count = parts };

	for (guint part = 0; part < parts; part++) {
		guint shade = lround((double)part * last / MAX(parts - 1, 1));

		palette.pens[part].colour = (is_few ? FEW_COLOURS : MANY_COLOURS)[shade];
		palette.inks[part] = shade < first_dark ? CHART_INK : "#fff";
	}
	return palette;
}

static void
draw_bar(Chart *chart, const Axis *x, double top, const Bar *bar, const Palette *palette)
{
	double left = x->from;

	draw_row_label(chart, x->from, top + BAR_HEIGHT / 2.0, bar->label, false);
	chart_text(chart, x->to + 8, top + BAR_HEIGHT / 2.0, ALIGN_START, CHART_MUTED, bar->note);
	for (guint part = 0; part < palette->count; part++) {
		double width = chart_position(x, bar->shares[part]) - x->from;
		g_autofree char *share = g_strdup_printf("%.0f%%", bar->shares[part] * 100);

		if (!(width > 0))
			continue;
		chart_box(chart, left, top, width, BAR_HEIGHT, palette->pens[part].colour);
		if (left > x->from)
			chart_line(chart, left, top, left, top + BAR_HEIGHT, (Pen){ "#fff", NULL, 1 });
		if (width > chart_text_width(share) + 5)
			chart_text(chart, left + width / 2, top + BAR_HEIGHT / 2.0, ALIGN_MIDDLE, palette->inks[part],
			           share);
		left += width;
	}
}

GString *
plot_stacked_bars(const ChartText *text, const char *const *parts, const Bar *bars, guint count)
{
	Chart chart = chart_begin(text);
	Palette palette = palette_of(g_strv_length((GStrv)parts));
	double left = 20;
	double right = 20;

	for (guint i = 0; i < count; i++) {
		left = widen_for(left, bars[i].label);
		right = widen_for(right, bars[i].note);
	}
	chart_legend(&chart, 6, parts, palette.pens, palette.count);

	Axis x = chart_axis(0, 1, left, CHART_WIDTH - right, FORMAT_PERCENT);
	double top = chart.height;
	chart_draw_x_axis(&chart, &x, top, top + count * (BAR_HEIGHT + BAR_GAP), text->x_label);
	for (guint i = 0; i < count; i++)
		draw_bar(&chart, &x, top + i * (BAR_HEIGHT + BAR_GAP) + BAR_GAP / 2.0, &bars[i], &palette);
	return chart_finish(&chart);
}

static void
draw_forest_row(Chart *chart, const Axis *x, double y, const ForestRow *row, Precision precision)
{
	const char *colour = row->is_summary ? CHART_INK : chart_series_pen(0).colour;
	g_autofree char *numbers = precision_format(precision, row->estimate, row->lower, row->upper);

	draw_row_label(chart, x->from, y, row->label, row->is_summary);
	if (isfinite(row->lower) && isfinite(row->upper))
		chart_line(chart, chart_position(x, row->lower), y, chart_position(x, row->upper), y,
		           (Pen){ colour, NULL, 1.5 });
	if (isfinite(row->estimate))
		chart_marker(chart, chart_position(x, row->estimate), y, row->is_summary, colour);
	chart_text(chart, CHART_WIDTH - 6, y, ALIGN_END, row->is_summary ? CHART_INK : CHART_MUTED, numbers);
}

GString *
plot_forest(const ChartText *text, const Forest *forest)
{
	Chart chart = chart_begin(text);
	double left = 20;
	double low = -forest->margin;
	double high = forest->margin;

	for (const ForestRow *row = forest->rows; row < forest->rows + forest->count; row++) {
		left = widen_for(left, row->label);
		low = fmin(low, fmin(row->estimate, row->lower));
		high = fmax(high, fmax(row->estimate, row->upper));
	}

	Axis x = chart_axis(low, high, left, CHART_WIDTH - 164,
	                    forest->precision.format == FORMAT_POINTS ? FORMAT_POINTS : FORMAT_PLAIN);
	double top = chart.height;
	double bottom = top + forest->count * CHART_LINE_HEIGHT + 8;
	double zero = chart_position(&x, 0);
	double reach = chart_position(&x, forest->margin) - zero;

	if (reach > 0)
		chart_box(&chart, zero - reach, top, 2 * reach, bottom - top, CHART_SHADE);
	chart_draw_x_axis(&chart, &x, top, bottom, text->x_label);
	chart_line(&chart, zero, top, zero, bottom, (Pen){ CHART_MUTED, NULL, 1 });
	for (guint i = 0; i < forest->count; i++)
		draw_forest_row(&chart, &x, top + 4 + (i + 0.5) * CHART_LINE_HEIGHT, &forest->rows[i],
		                forest->precision);
	return chart_finish(&chart);
}

static const CurvePoint *
point_at(const Curve *curve, guint index)
{
	return &g_array_index(curve->points, CurvePoint, index);
}

static void
draw_band(Chart *chart, const Axis *x, const Axis *y, const Curve *curve)
{
	g_autoptr(GString) path = g_string_new(NULL);

	for (guint i = 0; i < curve->points->len; i++)
		chart_path_to(path, chart_position(x, point_at(curve, i)->x),
		              chart_position(y, point_at(curve, i)->upper));
	for (guint i = curve->points->len; i-- > 0;)
		chart_path_to(path, chart_position(x, point_at(curve, i)->x),
		              chart_position(y, point_at(curve, i)->lower));
	chart_path(chart, path, (Pen){ 0 }, CHART_BAND);
}

static void
draw_curve(Chart *chart, const Axis *x, const Axis *y, const Curve *curve, bool cumulative, Pen pen)
{
	g_autoptr(GString) path = g_string_new(NULL);
	double level = y->from;

	if (cumulative)
		chart_path_to(path, x->from, level);
	for (guint i = 0; i < curve->points->len; i++) {
		double across = chart_position(x, point_at(curve, i)->x);

		if (cumulative)
			chart_path_to(path, across, level);
		level = chart_position(y, point_at(curve, i)->y);
		chart_path_to(path, across, level);
	}
	if (cumulative)
		chart_path_to(path, x->to, level);
	chart_path(chart, path, pen, NULL);
}

/* Rising curves leave room below and to the right, so a label goes there, clear of any level line. */
static double
label_height(const Axis *y, const Curves *curves, const Landmark *mark)
{
	double height = chart_position(y, MIN(mark->y1, mark->y2)) + 14;

	for (const Landmark *line = curves->landmarks; line < curves->landmarks + curves->landmark_count;
	     line++) {
		if (isnan(line->x) && fabs(chart_position(y, line->y1) - height) < 9)
			height = chart_position(y, line->y1) + 11;
	}
	return MIN(height, y->from - 10);
}

static void
draw_landmark(Chart *chart, const Axis *x, const Axis *y, const Curves *curves, const Landmark *mark)
{
	double across = chart_position(x, mark->x);
	double y1 = chart_position(y, mark->y1);
	double y2 = chart_position(y, mark->y2);
	Pen bar = { CHART_INK, NULL, 2 };

	if (isnan(mark->x)) {
		chart_line(chart, x->from, y1, x->to, y1, (Pen){ CHART_MUTED, "4 3", 1 });
		chart_text(chart, x->from + 6, y1 - 9, ALIGN_START, CHART_MUTED, mark->label);
		return;
	}
	if (y1 != y2) {
		chart_line(chart, across, y1, across, y2, bar);
		chart_line(chart, across - 5, y1, across + 5, y1, bar);
		chart_line(chart, across - 5, y2, across + 5, y2, bar);
	} else {
		chart_marker(chart, across, y1, true, CHART_INK);
	}
	if (across + 8 + chart_text_width(mark->label) < CHART_WIDTH)
		chart_bold_text(chart, across + 8, label_height(y, curves, mark), ALIGN_START, mark->label);
	else
		chart_bold_text(chart, x->to - 4, label_height(y, curves, mark), ALIGN_END, mark->label);
}

static void
draw_curves_legend(Chart *chart, double left, const Curves *curves)
{
	g_autofree const char **labels = g_new(const char *, 2 * curves->count);
	g_autofree Pen *pens = g_new(Pen, 2 * curves->count);
	guint keys = 0;

	for (guint i = 0; i < curves->count; i++) {
		labels[keys] = curves->curves[i].label;
		pens[keys++] = chart_series_pen(i);
		if (curves->curves[i].band_label != NULL) {
			labels[keys] = curves->curves[i].band_label;
			pens[keys++] = (Pen){ CHART_BAND };
		}
	}
	chart_legend(chart, left, labels, pens, keys);
}

GString *
plot_curves(const ChartText *text, const Curves *curves)
{
	Chart chart = chart_begin(text);
	double low = INFINITY;
	double high = -INFINITY;

	for (const Curve *curve = curves->curves; curve < curves->curves + curves->count; curve++) {
		low = fmin(low, point_at(curve, 0)->x);
		high = fmax(high, point_at(curve, curve->points->len - 1)->x);
	}

	for (guint i = 0; i < curves->landmark_count; i++) {
		low = fmin(low, curves->landmarks[i].x);
		high = fmax(high, curves->landmarks[i].x);
	}

	Axis x = chart_axis(low, high, 66, CHART_WIDTH - 20, FORMAT_PLAIN);
	draw_curves_legend(&chart, x.from, curves);
	Axis y = chart_axis(0, 1, chart.height + 4 + CURVES_HEIGHT, chart.height + 4,
	                    curves->cumulative ? FORMAT_PERCENT : FORMAT_PLAIN);

	chart_draw_y_axis(&chart, &y, &x, text->y_label);
	chart_draw_x_axis(&chart, &x, y.to, y.from, text->x_label);
	for (guint i = 0; i < curves->count; i++) {
		if (curves->curves[i].band_label != NULL)
			draw_band(&chart, &x, &y, &curves->curves[i]);
		draw_curve(&chart, &x, &y, &curves->curves[i], curves->cumulative, chart_series_pen(i));
	}
	for (guint i = 0; i < curves->landmark_count; i++)
		draw_landmark(&chart, &x, &y, curves, &curves->landmarks[i]);
	return chart_finish(&chart);
}
