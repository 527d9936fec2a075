#include "analysis/report/charts/figures.h"

#include "analysis/report/tables/result_rows.h"

#include <math.h>

#define MOST_ROWS 40
#define MOST_CURVES 6
#define MOST_ATTRIBUTES 15

/* Owns the labels of a chart's rows while it is drawn. */
typedef struct {
	GArray *rows; /* Bar or ForestRow */
	GPtrArray *labels;
} Rows;

static Rows
rows_new(size_t size)
{
	return (Rows){ g_array_new(false, false, size), g_ptr_array_new_with_free_func(g_free) };
}

static void
rows_clear(Rows *rows)
{
	g_array_unref(rows->rows);
	g_ptr_array_unref(rows->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

static const char *
keep(Rows *rows, char *label)
{
	g_ptr_array_add(rows->labels, label);
	return label;
}

/* Says so when rows had to be left out. */
static const char *
x_label_of(Rows *rows, const char *label)
{
	if (rows->rows->len <= MOST_ROWS)
		return label;
	return keep(rows, g_strdup_printf("%s (%d of %u rows)", label, MOST_ROWS, rows->rows->len));
}

/* `amounts` is a list of shares or counts, from level 0. */
static void
add_bar(Rows *bars, const char *label, const cJSON *amounts, double count, const char *unit)
{
	g_autofree char *digits = number_format(count, FORMAT_COUNT);
	Bar bar = { label, keep(bars, g_strdup_printf("%s %s%s", digits, unit, count == 1 ? "" : "s")) };
	int levels = MIN(cJSON_GetArraySize(amounts), MOST_BAR_PARTS);
	double total = 0;

	for (int level = 0; level < levels; level++)
		total += bar.shares[level] = cJSON_GetNumberValue(cJSON_GetArrayItem(amounts, level));
	for (int level = 0; level < levels; level++)
		bar.shares[level] /= total;
	if (total > 0)
		g_array_append_val(bars->rows, bar);
}

static GString *
draw_bars(const cJSON *view, ChartText *text, Rows *bars)
{
	const char *meanings[] = { "0 no fault",  "1 would come back", "2 probably would",
		                       "3 would not", "4 would complain",  NULL };
	const char *numbers[] = { "Level 0", "Level 1", "Level 2", "Level 3", "Level 4", NULL };
	bool is_our_scale = json_is_true(view, "of_faults") && json_at(view, "settings.levels") == NULL;
	const char **parts = is_our_scale ? meanings : numbers;

	if (bars->rows->len == 0)
		return NULL;
	if (json_number_at(view, "scale.levels") == 4) {
		parts[3] = is_our_scale ? "3 and 4 would not, or would complain" : "Levels 3 and 4";
		parts[4] = NULL;
	}
	text->x_label = x_label_of(bars, "Share at each level");
	return plot_stacked_bars(text, parts, (Bar *)bars->rows->data, MIN(bars->rows->len, MOST_ROWS));
}

static GString *
draw_groups(const cJSON *view, ChartText *text, GatherRows *gather, const cJSON *survey)
{
	g_auto(Rows) bars = rows_new(sizeof(Bar));
	g_autoptr(cJSON) groups = cJSON_CreateArray();
	const cJSON *group;

	gather(view, groups);
	add_bar(&bars, "developers’ reports", json_at(survey, "shares"), json_number_at(survey, "respondents"),
	        "respondent");
	cJSON_ArrayForEach(group, groups)
		add_bar(&bars, json_text_at(group, "origin"), json_at(group, "shares"),
		        json_number_at(group, "items"), "item");
	return draw_bars(view, text, &bars);
}

static GString *
draw_levels(const cJSON *view, ChartText *text)
{
	return draw_groups(view, text, rows_of_groups, NULL);
}

static GString *
draw_survey(const cJSON *view, ChartText *text)
{
	return json_at(view, "survey.shares") != NULL
	           ? draw_groups(view, text, rows_of_faulty_groups, json_at(view, "survey"))
	           : NULL;
}

static GString *
draw_disputed(const cJSON *view, ChartText *text)
{
	g_auto(Rows) bars = rows_new(sizeof(Bar));
	const cJSON *item;

	cJSON_ArrayForEach(item, json_at(view, "items.disputed"))
		add_bar(&bars, json_text_at(item, "item"), json_at(item, "counts"), json_number_at(item, "ratings"),
		        "rating");
	return draw_bars(view, text, &bars);
}

/* The paths of an estimate and its limits. */
typedef const char *const Interval[3];

static void
add_estimate(Rows *rows, const char *label, const cJSON *of, Interval paths, bool is_summary)
{
	ForestRow row = { label, json_number_at(of, paths[0]), json_number_at(of, paths[1]),
		              json_number_at(of, paths[2]), is_summary };

	if (isfinite(row.estimate))
		g_array_append_val(rows->rows, row);
}

static GString *
draw_forest(ChartText *text, Rows *rows, const char *x_label, double margin, Precision precision)
{
	guint count = MIN(rows->rows->len, MOST_ROWS);

	if (count == 0)
		return NULL;
	text->x_label = x_label_of(rows, x_label);
	return plot_forest(text, &(Forest){ (ForestRow *)rows->rows->data, count, margin, precision });
}

static GString *
draw_agreement(const cJSON *view, ChartText *text)
{
	static Interval SINGLE = { "reml.icc_single", "reml.icc_single_lower", "reml.icc_single_upper" };
	static Interval AVERAGE = { "reml.icc_average", "reml.icc_average_lower", "reml.icc_average_upper" };
	g_auto(Rows) rows = rows_new(sizeof(ForestRow));

	add_estimate(&rows, "One rating, ICC(A,1)", json_at(view, "faulty"), SINGLE, true);
	if (json_is_true(view, "has_controls"))
		add_estimate(&rows, "with the controls", view, SINGLE, false);
	add_estimate(&rows, "An item’s mean, ICC(A,k)", json_at(view, "faulty"), AVERAGE, true);
	if (json_is_true(view, "has_controls"))
		add_estimate(&rows, "with the controls", view, AVERAGE, false);
	return draw_forest(text, &rows, "Intraclass correlation", 0, (Precision){ FORMAT_THREE });
}

static const cJSON *
main_comparison_within(const cJSON *application)
{
	const cJSON *first = json_at(application, "comparisons.0");

	return json_is_true(first, "main") ? first : NULL;
}

static GString *
draw_by_application(const cJSON *view, ChartText *text, const char *measure, Interval paths, double margin,
                    Precision precision)
{
	g_auto(Rows) rows = rows_new(sizeof(ForestRow));
	const cJSON *application;

	add_estimate(&rows, "Pooled", json_at(view, "main.pooled"), paths, true);
	if (json_at(view, "applications.0") != NULL)
		add_estimate(&rows, "Adjusted for application", json_at(view, "main.adjusted"), paths, true);
	cJSON_ArrayForEach(application, json_at(view, "applications"))
		add_estimate(&rows, json_text_at(application, "application"),
		             json_at(main_comparison_within(application), "pooled"), paths, false);

	const char *label = keep(&rows, g_strdup_printf("%s: %s minus %s", measure, json_text_at(view, "main.a"),
	                                                json_text_at(view, "main.b")));
	return draw_forest(text, &rows, label, margin, precision);
}

static GString *
draw_mean_differences(const cJSON *view, ChartText *text)
{
	return draw_by_application(
	    view, text, "Mean rating", (Interval){ "mean.value", "mean.lower", "mean.upper" },
	    json_number_at(view, "settings.mean_margin"), precision_of(view, UNIT_RATING, FORMAT_TWO));
}

static GString *
draw_severe_differences(const cJSON *view, ChartText *text)
{
	return draw_by_application(view, text, "Severe share in percentage points",
	                           (Interval){ "severe.value", "severe.lower90", "severe.upper90" },
	                           json_number_at(view, "settings.share_margin"), (Precision){ FORMAT_POINTS });
}

static GString *
draw_attributes(const cJSON *view, ChartText *text)
{
	g_auto(Rows) rows = rows_new(sizeof(ForestRow));
	const cJSON *row;

	cJSON_ArrayForEach(row, json_at(view, "attributes.ranked")) {
		if (rows.rows->len < MOST_ATTRIBUTES)
			add_estimate(&rows,
			             keep(&rows, g_strdup_printf("%s: %s", json_text_at(row, "attribute"),
			                                         json_text_at(row, "value"))),
			             json_at(row, "difference"), (Interval){ "value", "lower", "upper" },
			             json_is_true(row, "significant"));
	}
	return draw_forest(text, &rows, "Mean rating, minus that of the other items", 0,
	                   precision_of(view, UNIT_RATING, FORMAT_TWO));
}

static void
curve_clear(void *curve)
{
	g_array_unref(((Curve *)curve)->points);
}

static GArray *
curves_new(void)
{
	GArray *curves = g_array_new(false, false, sizeof(Curve));

	g_array_set_clear_func(curves, curve_clear);
	return curves;
}

static void
add_curve(GArray *curves, const char *label, const cJSON *points, const char *x, const char *y)
{
	const cJSON *point;

	if (cJSON_GetArraySize(points) == 0)
		return;

	Curve curve = { label, g_array_new(false, false, sizeof(CurvePoint)) };
	bool has_band = true;
	cJSON_ArrayForEach(point, points) {
		CurvePoint added = { json_number_at(point, x), json_number_at(point, y),
			                 json_number_at(point, "lower"), json_number_at(point, "upper") };

		has_band &= isfinite(added.lower) && isfinite(added.upper);
		g_array_append_val(curve.points, added);
	}
	curve.band_label = has_band ? "95% confidence interval" : NULL;
	g_array_append_val(curves, curve);
}

static GString *
draw_cumulative(const cJSON *view, ChartText *text)
{
	g_autoptr(GArray) curves = curves_new();
	g_autoptr(cJSON) groups = cJSON_CreateArray();
	const cJSON *pair = json_at(view, "comparisons.0");
	const cJSON *group;

	rows_of_faulty_groups(view, groups);
	bool has_space = cJSON_GetArraySize(groups) <= MOST_CURVES;
	cJSON_ArrayForEach(group, groups) {
		const char *origin = json_text_at(group, "origin");

		if (has_space || g_str_equal(origin, json_text_at(pair, "a")) ||
		    g_str_equal(origin, json_text_at(pair, "b")))
			add_curve(curves, origin, json_at(group, "curve"), "mean", "share");
	}
	if (curves->len == 0)
		return NULL;

	g_autofree char *d = number_format(json_number_at(pair, "ks.d"), FORMAT_THREE);
	g_autofree char *a = chart_shorten(json_text_at(pair, "a"), CHART_WIDTH / 6.0);
	g_autofree char *b = chart_shorten(json_text_at(pair, "b"), CHART_WIDTH / 6.0);
	g_autofree char *label = g_strdup_printf("D = %s, %s against %s", d, a, b);
	double at = json_number_at(pair, "ks.at");
	Landmark gap = { label, at, json_number_at(pair, "ks.share_a"), json_number_at(pair, "ks.share_b") };

	text->x_label = "An item’s mean rating";
	text->y_label = "Items at or below it";
	return plot_curves(text, &(Curves){ (Curve *)curves->data, curves->len, true, &gap, isfinite(at) });
}

static GString *
draw_reliability(const cJSON *view, ChartText *text)
{
	g_autoptr(GArray) curves = curves_new();

	add_curve(curves, "ICC(A,k)", json_at(view, "size.curve"), "raters", "icc");
	if (curves->len == 0)
		return NULL;

	double target = json_number_at(view, "size.target_icc");
	double raters = json_number_at(view, "size.raters");
	double icc = json_number_at(view, "faulty.reml.icc_average");
	Landmark marks[] = { { "Target", NAN, target, target }, { "This study", raters, icc, icc } };

	text->x_label = "Raters";
	text->y_label = "Reliability of an item’s mean";
	return plot_curves(text, &(Curves){ (Curve *)curves->data, 1, false, marks, G_N_ELEMENTS(marks) });
}

const Figure FIGURES[] = {
	{ "agreement", "Agreement between raters", "Lines are 95% confidence intervals.", draw_agreement },
	{ "reliability", "Reliability against the number of raters",
	  "Each further rater is taken to rate as many items as the present ones, and to get those with the fewest ratings.",
	  draw_reliability },
	{ "levels", "Ratings by origin", "Each item counts once, however many ratings it has.", draw_levels },
	{ "cumulative", "Cumulative distributions of the items’ mean ratings",
	  "A curve further to the right has higher ratings. The bar marks the largest gap, the Kolmogorov–Smirnov D.",
	  draw_cumulative },
	{ "forest", "Difference in mean rating, by application",
	  "Lines are 95% confidence intervals. The band is the margin of equivalence.", draw_mean_differences },
	{ "forest-severe", "Difference in the share of severe ratings, by application",
	  "Lines are 90% confidence intervals. The band is the margin.", draw_severe_differences },
	{ "survey", "Developers’ reports beside the ratings", "Each respondent and each item counts once.",
	  draw_survey },
	{ "attributes", "The attributes with the highest ratings",
	  "Lines are 95% confidence intervals. Diamonds mark differences that stand after Holm’s correction.",
	  draw_attributes },
	{ "disputed", "Ratings of the most disputed items", "The most disputed comes first.", draw_disputed },
	{ 0 },
};

GString *
figure_draw(const Figure *figure, const cJSON *view)
{
	bool simulated = json_is_true(view, "simulated");

	return figure->draw(view, &(ChartText){ figure->title, figure->caption,
	                                        .stamp = simulated ? "Simulated ratings" : NULL });
}
