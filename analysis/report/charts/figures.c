#include "analysis/report/charts/figures.h"

#include "analysis/report/rating_precision.h"

#define MOST_ROWS 40
#define MOST_CURVES 6
#define MOST_ATTRIBUTES 15

/* Owns the labels of a chart's rows while it is drawn. */
typedef struct {
	GArray *rows; /* Bar or ForestRow */
	GPtrArray *labels;
} ChartRows;

static ChartRows
chart_rows_new(size_t size)
{
	return (ChartRows){ g_array_new(false, false, size), g_ptr_array_new_with_free_func(g_free) };
}

static void
chart_rows_clear(ChartRows *rows)
{
	g_array_unref(rows->rows);
	g_ptr_array_unref(rows->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChartRows, chart_rows_clear)

static const char *
keep(ChartRows *rows, char *label)
{
	g_ptr_array_add(rows->labels, label);
	return label;
}

/* Says so when rows had to be left out. */
static const char *
x_label_of(ChartRows *rows, const char *label)
{
	if (rows->rows->len <= MOST_ROWS)
		return label;
	return keep(rows, g_strdup_printf("%s (%d of %u rows)", label, MOST_ROWS, rows->rows->len));
}

static void
add_bar(ChartRows *bars, const Dataset *data, const char *label, const double *shares, double count,
        const char *unit)
{
	g_autofree char *digits = number_format(count, FORMAT_COUNT);
	Bar bar = { label, keep(bars, g_strdup_printf("%s %s%s", digits, unit, count == 1 ? "" : "s")) };

	memcpy(bar.shares, shares, data->level_count * sizeof *shares);
	g_array_append_val(bars->rows, bar);
}

/* Such as "2 Minor". The last part holds all the levels that are merged into it. */
static char *
name_part(const Dataset *data, guint part)
{
	const AnalysisSettings *settings = data->settings;
	guint last = part + 1 < data->level_count ? part : (guint)scale_levels(settings->scale) - 1;
	g_autoptr(GString) words = g_string_new(NULL);
	int rating = settings->scale.lowest + part;

	for (guint level = part; settings->labels != NULL && level <= last; level++) {
		const char *label = settings->labels[level];

		if (*label != '\0' || last > part)
			g_string_append_printf(words, "%s%s", words->len > 0 ? " / " : " ", *label != '\0' ? label : "…");
	}
	if (last > part)
		return g_strdup_printf("%s%d–%d%s", settings->labels == NULL ? "Levels " : "", rating,
		                       settings->scale.highest, words->str);
	return g_strdup_printf("%s%d%s", settings->labels == NULL ? "Level " : "", rating, words->str);
}

static GString *
draw_bars(const Dataset *data, ChartText *text, ChartRows *bars)
{
	const char *parts[MOST_LEVELS + 1] = { NULL };

	if (bars->rows->len == 0)
		return NULL;
	for (guint part = 0; part < data->level_count; part++)
		parts[part] = keep(bars, name_part(data, part));
	text->x_label = x_label_of(bars, "Share at each level");
	return plot_stacked_bars(text, parts, (Bar *)bars->rows->data, MIN(bars->rows->len, MOST_ROWS));
}

static GString *
draw_groups(const Results *results, ChartText *text, ChartRows *bars, Controls controls)
{
	g_autoptr(GPtrArray) groups = results_groups(results, controls);

	for (guint i = 0; i < groups->len; i++) {
		const GroupSummary *summary = groups->pdata[i];

		if (summary->why_no_shares == NULL)
			add_bar(bars, results->data, summary->group.name, summary->shares, summary->group.count, "item");
	}
	return draw_bars(results->data, text, bars);
}

static GString *
draw_levels(const Results *results, ChartText *text)
{
	g_auto(ChartRows) bars = chart_rows_new(sizeof(Bar));

	return draw_groups(results, text, &bars, WITH_CONTROLS);
}

/* As the main comparison sees them, so that the chart cannot tell another story than the verdict. */
static GString *
draw_overview(const Results *results, ChartText *text)
{
	g_auto(ChartRows) bars = chart_rows_new(sizeof(Bar));
	const Comparison *main = results->main != NULL ? &results->main->test : NULL;

	if (main == NULL || main->applications == 0 || results->data->level_count == 0)
		return draw_groups(results, text, &bars, WITHOUT_CONTROLS);
	add_bar(&bars, results->data, main->a.name, results->main_shares.a, main->shared_a, "item");
	add_bar(&bars, results->data, main->b.name, results->main_shares.b, main->shared_b, "item");
	return draw_bars(results->data, text, &bars);
}

static GString *
draw_survey(const Results *results, ChartText *text)
{
	g_auto(ChartRows) bars = chart_rows_new(sizeof(Bar));

	if (results->survey.reason != NULL)
		return NULL;
	add_bar(&bars, results->data, "developers’ reports", results->survey.shares, results->survey.respondents,
	        "respondent");
	return draw_groups(results, text, &bars, WITHOUT_CONTROLS);
}

static GString *
draw_disputed(const Results *results, ChartText *text)
{
	g_auto(ChartRows) bars = chart_rows_new(sizeof(Bar));

	for (guint i = 0; results->data->level_count > 0 && i < results->items.disputed.count; i++) {
		const ItemScore *item = results->items.disputed.at[i];
		double shares[MOST_LEVELS];

		for (guint level = 0; level < MOST_LEVELS; level++)
			shares[level] = (double)item->level_counts[level] / item->ratings;
		add_bar(&bars, results->data, item->item->name, shares, item->ratings, "rating");
	}
	return draw_bars(results->data, text, &bars);
}

static void
add_estimate(ChartRows *rows, const char *label, Interval estimate, bool is_summary)
{
	if (isfinite(estimate.value))
		g_array_append_vals(
		    rows->rows, &(ForestRow){ label, estimate.value, estimate.lower, estimate.upper, is_summary }, 1);
}

static GString *
draw_forest(ChartText *text, ChartRows *rows, const char *x_label, double margin, Precision precision)
{
	guint count = MIN(rows->rows->len, MOST_ROWS);

	if (count == 0)
		return NULL;
	text->x_label = x_label_of(rows, x_label);
	return plot_forest(text, &(Forest){ (ForestRow *)rows->rows->data, count, margin, precision });
}

static GString *
draw_agreement(const Results *results, ChartText *text)
{
	g_auto(ChartRows) rows = chart_rows_new(sizeof(ForestRow));

	add_estimate(&rows, "One rating, ICC(A,1)", results->faulty.single, true);
	if (results->data->controls != NULL)
		add_estimate(&rows, "with the controls", results->all.single, false);
	add_estimate(&rows, "An item’s mean, ICC(A,k)", results->faulty.average, true);
	if (results->data->controls != NULL)
		add_estimate(&rows, "with the controls", results->all.average, false);
	return draw_forest(text, &rows, "Intraclass correlation", 0, AS(FORMAT_THREE));
}

static Interval
mean_difference(const Pair *pair)
{
	return estimate_interval(pair->test.mean);
}

static Interval
severe_difference(const Pair *pair)
{
	return estimate_interval90(pair->test.severe);
}

static GString *
draw_by_application(const Results *results, ChartText *text, const char *measure,
                    Interval (*difference)(const Pair *), double margin, Precision precision)
{
	g_auto(ChartRows) rows = chart_rows_new(sizeof(ForestRow));
	const Applications *applications = &results->applications;
	const Pair *main = results->main;

	if (main == NULL)
		return NULL;
	add_estimate(&rows, applications->count > 0 ? "Within all applications" : "All items", difference(main),
	             true);
	for (guint i = 0; i < applications->count; i++) {
		if (pairs_main(applications->at[i].pairs) != NULL)
			add_estimate(&rows, applications->at[i].name, difference(pairs_main(applications->at[i].pairs)),
			             false);
	}
	const char *label =
	    keep(&rows, g_strdup_printf("%s: %s minus %s", measure, main->test.a.name, main->test.b.name));

	return draw_forest(text, &rows, label, margin, precision);
}

static GString *
draw_mean_differences(const Results *results, ChartText *text)
{
	return draw_by_application(results, text, "Mean rating", mean_difference, results->data->mean_margin,
	                           precision_of_ratings(results->data));
}

static GString *
draw_severe_differences(const Results *results, ChartText *text)
{
	return draw_by_application(results, text, "Severe share in percentage points", severe_difference,
	                           results->data->settings->share_margin, AS(FORMAT_POINTS));
}

static GString *
draw_attributes(const Results *results, ChartText *text)
{
	g_auto(ChartRows) rows = chart_rows_new(sizeof(ForestRow));

	for (guint i = 0; i < MIN(results->attributes.count, MOST_ATTRIBUTES); i++) {
		const AttributeEffect *effect = &results->attributes.ranked[i];

		add_estimate(&rows, keep(&rows, g_strdup_printf("%s: %s", effect->attribute, effect->value)),
		             estimate_interval(effect->difference), effect->significant == FINDING_YES);
	}
	return draw_forest(text, &rows, "Mean rating, minus that of the other items", 0,
	                   precision_of_ratings(results->data));
}

static GString *
draw_rater_groups(const Results *results, ChartText *text)
{
	g_auto(ChartRows) rows = chart_rows_new(sizeof(ForestRow));
	const RaterGroups *groups = &results->rater_groups;

	for (const RaterGroupPair *pair = groups->pairs; pair < groups->pairs + groups->pair_count; pair++) {
		bool is_program = pair->a->kind == RATERS_PROGRAM;
		char *label = is_program ? rater_group_label(pair->a)
		                         : g_strdup_printf("%s with %s", pair->a->name, pair->b->name);

		add_estimate(&rows, keep(&rows, label), pair->concordance.between, true);
		add_estimate(&rows, is_program ? "two people" : "two people of one group", pair->concordance.within,
		             false);
	}
	return draw_forest(text, &rows, "Agreement of one rating with another", 0, AS(FORMAT_TWO));
}

static void
curve_clear(void *curve)
{
	g_array_unref(((Curve *)curve)->points);
}

static Curve
cumulative_curve(const Dataset *data, const Group *group)
{
	g_autoptr(GArray) steps = group_cumulative_curve(data, group);
	Curve curve = { group->name, g_array_new(false, false, sizeof(CurvePoint)) };

	for (guint i = 0; i < steps->len; i++) {
		CumulativePoint step = g_array_index(steps, CumulativePoint, i);

		g_array_append_vals(curve.points, &(CurvePoint){ step.mean, step.share, NAN, NAN }, 1);
	}
	return curve;
}

/* Of too many groups, those of the first pair are drawn. */
static GString *
draw_cumulative(const Results *results, ChartText *text)
{
	g_autoptr(GArray) curves = g_array_new(false, false, sizeof(Curve));
	g_autoptr(GPtrArray) groups = results_groups(results, WITHOUT_CONTROLS);
	const Pair *first = results->pairs.at;

	g_array_set_clear_func(curves, curve_clear);
	for (guint i = 0; i < groups->len; i++) {
		const Group *group = &((const GroupSummary *)groups->pdata[i])->group;

		if (group->count > 0 && (groups->len <= MOST_CURVES || group->name == first->test.a.name ||
		                         group->name == first->test.b.name)) {
			Curve curve = cumulative_curve(results->data, group);

			g_array_append_val(curves, curve);
		}
	}
	text->x_label = "An item’s mean rating";
	text->y_label = "Items at or below it";
	return curves->len > 0 ? plot_curves(text, &(Curves){ (Curve *)curves->data, curves->len, true }) : NULL;
}

static GString *
draw_reliability(const Results *results, ChartText *text)
{
	const RatersNeeded *needed = &results->raters_needed;
	g_autoptr(GArray) points = g_array_new(false, false, sizeof(CurvePoint));
	double icc = results->faulty.average.value;
	Landmark marks[] = { { "Target", NAN, needed->target, needed->target },
		                 { "This study", results->faulty.raters, icc, icc } };
	Curve curve = { "ICC(A,k)", points,
		            isnan(results->faulty.single.lower) ? NULL : "95% confidence interval" };

	for (const ReliabilityPoint *point = needed->curve; point < needed->curve + needed->curve_count; point++)
		g_array_append_vals(
		    points, &(CurvePoint){ point->raters, point->icc.value, point->icc.lower, point->icc.upper }, 1);
	text->x_label = "Raters";
	text->y_label = "Reliability of an item’s mean";
	return points->len > 0 ? plot_curves(text, &(Curves){ &curve, 1, false, marks, G_N_ELEMENTS(marks) })
	                       : NULL;
}

const Figure FIGURES[] = {
	{ "overview", "How the items were rated",
	  "Darker is higher. Two groups that are compared are shown in the same mix of applications.",
	  draw_overview },
	{ "agreement", "Agreement between raters", "Lines are 95% confidence intervals.", draw_agreement },
	{ "reliability", "Reliability against the number of raters",
	  "Each further rater is taken to rate as many items as the present ones, and to get those with the fewest ratings.",
	  draw_reliability },
	{ "levels", "Ratings by origin", "Each item counts once, however many ratings it has.", draw_levels },
	{ "cumulative", "Cumulative distributions of the items’ mean ratings",
	  "A curve further to the right has higher ratings. Means of fewer ratings spread more, so the tests do not rest on these curves.",
	  draw_cumulative },
	{ "forest", "Difference in mean rating, by application",
	  "Lines are 95% confidence intervals that allow for the number of tests. The band is the margin of equivalence.",
	  draw_mean_differences },
	{ "forest-severe", "Difference in the share of severe ratings, by application",
	  "Lines are 90% confidence intervals. The band is the margin.", draw_severe_differences },
	{ "survey", "Developers’ reports beside the ratings", "Each respondent and each item counts once.",
	  draw_survey },
	{ "attributes", "The attributes with the highest ratings",
	  "Lines are 95% confidence intervals that allow for the number of tests. Diamonds mark those that exclude 0.",
	  draw_attributes },
	{ "disputed", "Ratings of the most disputed items", "The most disputed comes first.", draw_disputed },
	{ "rater-groups", "Agreement between groups of raters, beside that among people",
	  "A program is set against people. Each pair of rows is of the same items. 0 is chance, and 1 is perfect. Lines are 95% confidence intervals.",
	  draw_rater_groups },
	{ 0 },
};

GString *
figure_draw(const Figure *figure, const Results *results)
{
	return figure->draw(results, &(ChartText){ figure->title, figure->caption,
	                                           .stamp = results->is_simulated ? "Simulated ratings" : NULL });
}
