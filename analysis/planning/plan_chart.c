#include "analysis/planning/plan_chart.h"

#include "analysis/report/charts/plots.h"

#define MOST_LINES 5

typedef enum {
	TO_DIFFER,
	TO_BE_EQUIVALENT,
	RELIABILITY,
} Measure;

typedef struct {
	bool is_unpaid; /* the cost is then counted in people */
	Line lines[MOST_LINES];
	double x[MOST_LINES][CURVE_POINTS], y[MOST_LINES][CURVE_POINTS];
	guint count;
} Drawing;

static void
begin_line(Drawing *drawing, const char *label, LineStyle style)
{
	drawing->lines[drawing->count] =
	    (Line){ label, drawing->x[drawing->count], drawing->y[drawing->count], 0, style };
	drawing->count++;
}

static void
add_point(Drawing *drawing, const Proposal *proposal, Measure measure)
{
	const double measures[] = { proposal->to_differ, proposal->to_be_equivalent, proposal->reliability };
	guint line = drawing->count - 1, point = drawing->lines[line].count++;

	drawing->x[line][point] = drawing->is_unpaid ? proposal->people : proposal->cost;
	drawing->y[line][point] = measures[measure];
}

static void
add_curve(Drawing *drawing, const char *label, const CostCurve *curve, Measure measure)
{
	if (curve->count < 2)
		return;
	begin_line(drawing, label, LINE_STRAIGHT);
	for (guint i = 0; i < curve->count; i++)
		add_point(drawing, &curve->points[i], measure);
}

static void
draw_powers(Drawing *drawing, const Plan *plan)
{
	bool has_both = plan->by_ratings.count > 0, has_equivalence = plan->assumptions.aim == AIM_VERDICT;

	add_curve(drawing, has_both ? "Difference, with more items" : "To find the difference", &plan->by_items,
	          TO_DIFFER);
	if (has_equivalence)
		add_curve(drawing, has_both ? "Alike, with more items" : "To show that they are alike",
		          &plan->by_items, TO_BE_EQUIVALENT);
	add_curve(drawing, "Difference, with more ratings", &plan->by_ratings, TO_DIFFER);
	if (has_equivalence)
		add_curve(drawing, "Alike, with more ratings", &plan->by_ratings, TO_BE_EQUIVALENT);
}

GString *
plan_chart(const Plan *plan)
{
	Aim aim = plan->assumptions.aim;
	Drawing drawing = { plan->chosen.cost == 0 };

	if (aim == AIM_ITEMS)
		add_curve(&drawing, "With more ratings of each item", &plan->by_ratings, RELIABILITY);
	else
		draw_powers(&drawing, plan);
	if (drawing.count == 0)
		return NULL;
	begin_line(&drawing, "This plan", LINE_POINTS);
	add_point(&drawing, &plan->chosen, aim == AIM_ITEMS ? RELIABILITY : TO_DIFFER);
	if (aim == AIM_VERDICT)
		add_point(&drawing, &plan->chosen, TO_BE_EQUIVALENT);

	g_autofree char *cost = g_strconcat("Cost in ", plan->assumptions.currency, NULL);
	ChartText text = { aim == AIM_ITEMS ? "Reliability against cost" : "Power against cost",
		               "What a cheaper or a dearer study would give. Squares mark this plan.",
		               drawing.is_unpaid ? "People to recruit" : cost,
		               aim == AIM_ITEMS ? "Reliability, ICC(A,k)" : "Power" };

	return plot_lines(&text, &(Lines){ drawing.lines, drawing.count, FORMAT_PLAIN,
	                                   aim == AIM_ITEMS ? FORMAT_PLAIN : FORMAT_PERCENT, 1 });
}
