#include "analysis/report/charts/chart.h"

#include "base/render/template.h"

#include <math.h>

#define LETTER_WIDTH 6.9
#define TICKS 6

static double
rounded(double pixels)
{
	return round(pixels * 10) / 10;
}

/* Every mark has both kinds as members, of which one is not null, so that they are drawn in order. */
static cJSON *
add_mark(Chart *chart, const char *kind)
{
	static const char *const KINDS[] = { "path", "text" };
	cJSON *mark = json_append_object(json_get(chart->view, "marks"));

	for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
		cJSON_AddItemToObject(mark, KINDS[i],
		                      g_str_equal(kind, KINDS[i]) ? cJSON_CreateObject() : cJSON_CreateNull());
	return json_get(mark, kind);
}

Chart
chart_begin(const ChartText *text)
{
	Chart chart = { .view = cJSON_CreateObject(), .height = 6 };

	cJSON_AddStringToObject(chart.view, "title", text->title);
	cJSON_AddStringToObject(chart.view, "description", text->description);
	cJSON_AddArrayToObject(chart.view, "marks");
	if (text->stamp != NULL) {
		chart_bold_text(&chart, CHART_WIDTH - 6, chart.height + 8, ALIGN_END, text->stamp);
		chart.height += CHART_LINE_HEIGHT;
	}
	return chart;
}

GString *
chart_finish(Chart *chart)
{
	g_autoptr(cJSON) view = g_steal_pointer(&chart->view);

	cJSON_AddNumberToObject(view, "width", CHART_WIDTH);
	cJSON_AddNumberToObject(view, "height", ceil(chart->height + 4));
	return template_render("report/chart.svg", view);
}

Pen
chart_series_pen(guint series)
{
	/* From the palette of Okabe and Ito. */
	static const char *const COLOURS[] = { "#0072b2", "#d55e00", "#009e73", "#1c2430",
		                                   "#cc79a7", "#e69f00", "#56b4e9" };
	static const char *const DASHES[] = { NULL, "7 3", "2 3", "9 3 2 3" };

	return (Pen){ COLOURS[series % G_N_ELEMENTS(COLOURS)], DASHES[series % G_N_ELEMENTS(DASHES)], 2 };
}

void
chart_path_to(GString *path, double x, double y)
{
	g_autofree char *across = number_format(rounded(x), FORMAT_PLAIN);
	g_autofree char *down = number_format(rounded(y), FORMAT_PLAIN);

	g_string_append_printf(path, "%c%s %s", path->len == 0 ? 'M' : 'L', across, down);
}

void
chart_path(Chart *chart, const GString *path, Pen pen, const char *fill)
{
	cJSON *mark = add_mark(chart, "path");

	cJSON_AddStringToObject(mark, "data", path->str);
	cJSON_AddStringToObject(mark, "fill", fill != NULL ? fill : "none");
	cJSON_AddStringToObject(mark, "stroke", pen.width > 0 ? pen.colour : "");
	cJSON_AddStringToObject(mark, "dashes", pen.dashes != NULL ? pen.dashes : "");
	cJSON_AddNumberToObject(mark, "thickness", pen.width);
}

static void
polygon(Chart *chart, const double corners[4][2], const char *fill)
{
	g_autoptr(GString) path = g_string_new(NULL);

	for (int i = 0; i < 4; i++)
		chart_path_to(path, corners[i][0], corners[i][1]);
	chart_path(chart, g_string_append_c(path, 'Z'), (Pen){ 0 }, fill);
}

void
chart_box(Chart *chart, double x, double y, double width, double height, const char *fill)
{
	polygon(chart,
	        (const double[][2]){ { x, y }, { x + width, y }, { x + width, y + height }, { x, y + height } },
	        fill);
}

void
chart_marker(Chart *chart, double x, double y, bool is_summary, const char *colour)
{
	if (is_summary)
		polygon(chart, (const double[][2]){ { x - 6.5, y }, { x, y - 6.5 }, { x + 6.5, y }, { x, y + 6.5 } },
		        colour);
	else
		chart_box(chart, x - 3.5, y - 3.5, 7, 7, colour);
}

void
chart_line(Chart *chart, double x1, double y1, double x2, double y2, Pen pen)
{
	g_autoptr(GString) path = g_string_new(NULL);

	chart_path_to(path, x1, y1);
	chart_path_to(path, x2, y2);
	chart_path(chart, path, pen, NULL);
}

static cJSON *
add_text(Chart *chart, double x, double y, Align align, const char *colour, const char *text)
{
	static const char *const ANCHORS[] = { "start", "middle", "end" };
	cJSON *mark = add_mark(chart, "text");

	cJSON_AddNumberToObject(mark, "x", rounded(x));
	cJSON_AddNumberToObject(mark, "y", rounded(y + 4.2)); /* to the baseline */
	cJSON_AddStringToObject(mark, "anchor", ANCHORS[align]);
	cJSON_AddStringToObject(mark, "fill", colour);
	cJSON_AddStringToObject(mark, "words", text);
	cJSON_AddFalseToObject(mark, "bold");
	cJSON_AddFalseToObject(mark, "upright");
	return mark;
}

void
chart_text(Chart *chart, double x, double y, Align align, const char *colour, const char *text)
{
	add_text(chart, x, y, align, colour, text);
}

void
chart_bold_text(Chart *chart, double x, double y, Align align, const char *text)
{
	cJSON_ReplaceItemInObject(add_text(chart, x, y, align, CHART_INK, text), "bold", cJSON_CreateTrue());
}

static double
letter_width(const char *letter)
{
	gunichar character = g_utf8_get_char(letter);

	return LETTER_WIDTH * (g_unichar_iswide(character) ? 1.8 : g_unichar_isupper(character) ? 1.25 : 1);
}

double
chart_text_width(const char *text)
{
	double width = 0;

	for (; *text != '\0'; text = g_utf8_next_char(text))
		width += letter_width(text);
	return width;
}

char *
chart_shorten(const char *text, double width)
{
	const char *head = text;
	const char *tail = text + strlen(text);

	if (chart_text_width(text) <= width)
		return g_strdup(text);
	for (double left = width - 4 * LETTER_WIDTH; left > 0; head = g_utf8_next_char(head)) {
		tail = g_utf8_prev_char(tail);
		left -= letter_width(head) + letter_width(tail);
	}
	return g_strdup_printf("%.*s\u2026%s", (int)(head - text), text, tail);
}

void
chart_legend(Chart *chart, double left, const char *const *labels, const Pen *pens, guint count)
{
	double x = left;

	for (guint i = 0; i < count; i++) {
		g_autofree char *label = chart_shorten(labels[i], CHART_WIDTH * 0.75);
		double key = pens[i].width > 0 ? 26 : 12;
		double width = key + 5 + chart_text_width(label) * 0.95;

		if (x + width > CHART_WIDTH) {
			x = left;
			chart->height += CHART_LINE_HEIGHT;
		}

		double y = chart->height + CHART_LINE_HEIGHT / 2.0;
		if (pens[i].width > 0)
			chart_line(chart, x, y, x + key, y, pens[i]);
		else
			chart_box(chart, x, y - 6, key, 12, pens[i].colour);
		chart_text(chart, x + key + 5, y, ALIGN_START, CHART_INK, label);
		x += width + 14;
	}
	chart->height += CHART_LINE_HEIGHT + 8;
}

Axis
chart_axis(double low, double high, double from, double to, NumberFormat format)
{
	if (!(high - low > 1e-9 * MAX(fabs(high), 1))) {
		low -= 1;
		high += 1;
	}

	double rough = (high - low) / TICKS;
	double power = pow(10, floor(log10(rough)));
	double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);

	return (Axis){ floor(low / step + 1e-9) * step, ceil(high / step - 1e-9) * step, step, from, to, format };
}

double
chart_position(const Axis *axis, double value)
{
	return axis->from + (value - axis->low) / (axis->high - axis->low) * (axis->to - axis->from);
}

static int
tick_count(const Axis *axis)
{
	return lround((axis->high - axis->low) / axis->step) + 1;
}

/* A whole number of steps, so that zero is zero. */
static double
tick_value(const Axis *axis, int tick)
{
	return (round(axis->low / axis->step) + tick) * axis->step + 0.0;
}

static char *
tick_label(const Axis *axis, double value)
{
	g_autofree char *digits =
	    number_format(fabs(value) * (axis->format == FORMAT_PLAIN ? 1 : 100), FORMAT_PLAIN);

	return g_strconcat(value < 0 ? "\u2212" : "", digits, axis->format == FORMAT_PERCENT ? "%" : "", NULL);
}

void
chart_draw_x_axis(Chart *chart, const Axis *x, double top, double bottom, const char *label)
{
	for (int tick = 0; tick < tick_count(x); tick++) {
		double at = chart_position(x, tick_value(x, tick));
		g_autofree char *number = tick_label(x, tick_value(x, tick));

		chart_line(chart, at, top, at, bottom + 4, (Pen){ CHART_GRID, NULL, 1 });
		chart_text(chart, at, bottom + 14, ALIGN_MIDDLE, CHART_MUTED, number);
	}

	g_autofree char *short_label = chart_shorten(label, x->to - x->from + 160);
	chart_text(chart, (x->from + x->to) / 2, bottom + 34, ALIGN_MIDDLE, CHART_INK, short_label);
	chart->height = bottom + 44;
}

void
chart_draw_y_axis(Chart *chart, const Axis *y, const Axis *x, const char *label)
{
	for (int tick = 0; tick < tick_count(y); tick++) {
		double at = chart_position(y, tick_value(y, tick));
		g_autofree char *number = tick_label(y, tick_value(y, tick));

		chart_line(chart, x->from - 4, at, x->to, at, (Pen){ CHART_GRID, NULL, 1 });
		chart_text(chart, x->from - 8, at, ALIGN_END, CHART_MUTED, number);
	}
	cJSON_ReplaceItemInObject(
	    add_text(chart, x->from - 50, (y->from + y->to) / 2 - 4, ALIGN_MIDDLE, CHART_INK, label), "upright",
	    cJSON_CreateTrue());
}
