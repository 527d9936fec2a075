#include "lab/severity/cluster/dendrogram.h"

#include <math.h>

#define LABEL_HEIGHT 15
#define CLUSTER_GAP 4
#define SHARED_HEIGHT 900 /* that the leaves share, where they have no names */
#define THINNEST 32       /* subtree that is still drawn in full */
#define WIDEST_ID 120
#define WIDEST_LABEL 230

typedef struct {
	double top, bottom; /* of its leaves */
	double y;           /* where its parent's line meets it */
	const char *colour; /* NULL above the clusters */
	bool is_wedge, is_hidden;
} Place;

typedef struct {
	Chart chart;
	const Linkage *linkage;
	Place *places; /* by node */
	Axis x;
	bool names_leaves;
} Drawing;

static double
widest(char *const *texts, double most)
{
	double width = 0;

	for (; *texts != NULL; texts++)
		width = MAX(width, chart_text_width(*texts));
	return MIN(width, most);
}

/* Returns the bottom of the last. */
static double
place_clusters(Drawing *drawing, const GArray *clusters, double top)
{
	double pitch = drawing->names_leaves ? LABEL_HEIGHT : (double)SHARED_HEIGHT / drawing->linkage->leaves;

	for (guint i = 0; i < clusters->len; i++) {
		guint node = g_array_index(clusters, guint, i);
		double height = MAX(drawing->linkage->nodes[node].size * pitch, LABEL_HEIGHT);

		drawing->places[node] = (Place){ top, top + height, .colour = chart_series_pen(i % 3).colour };
		top += height + CLUSTER_GAP;
	}
	return top;
}

static void
place_nodes(Drawing *drawing)
{
	const Linkage *linkage = drawing->linkage;
	Place *places = drawing->places;

	for (guint node = linkage->root; node >= linkage->leaves; node--) {
		const LinkageNode *join = &linkage->nodes[node];
		Place *place = &places[node];
		double height = place->bottom - place->top;
		double parting = place->top + height * linkage->nodes[join->left].size / join->size;

		if (place->colour == NULL)
			continue;
		place->is_wedge = !drawing->names_leaves && height < THINNEST;
		places[join->left] = (Place){ place->top, parting, .colour = place->colour,
			                          .is_hidden = place->is_hidden || place->is_wedge };
		places[join->right] = places[join->left];
		places[join->right].top = parting;
		places[join->right].bottom = place->bottom;
	}
	for (guint node = 0; node <= linkage->root; node++) {
		const LinkageNode *join = &linkage->nodes[node];

		places[node].y = node < linkage->leaves || places[node].is_wedge
		                     ? (places[node].top + places[node].bottom) / 2
		                     : (places[join->left].y + places[join->right].y) / 2;
	}
}

static double
x_of(const Drawing *drawing, guint node)
{
	return chart_position(&drawing->x, drawing->linkage->nodes[node].height);
}

static void
draw_join(Drawing *drawing, guint node)
{
	const LinkageNode *join = &drawing->linkage->nodes[node];
	const Place *place = &drawing->places[node];
	g_autoptr(GString) path = g_string_new(NULL);

	if (place->is_wedge) {
		chart_path_to(path, x_of(drawing, node), place->y);
		chart_path_to(path, drawing->x.from, place->top + 0.5);
		chart_path_to(path, drawing->x.from, place->bottom - 0.5);
		chart_path(&drawing->chart, g_string_append_c(path, 'Z'), (Pen){ place->colour, NULL, 0.5 },
		           place->colour);
		return;
	}
	chart_path_to(path, x_of(drawing, join->left), drawing->places[join->left].y);
	chart_path_to(path, x_of(drawing, node), drawing->places[join->left].y);
	chart_path_to(path, x_of(drawing, node), drawing->places[join->right].y);
	chart_path_to(path, x_of(drawing, join->right), drawing->places[join->right].y);
	chart_path(&drawing->chart, path, (Pen){ place->colour != NULL ? place->colour : CHART_MUTED, NULL, 1 },
	           NULL);
}

static void
draw_label(Drawing *drawing, double x, const Place *place, const char *label, double width)
{
	g_autofree char *shortened = chart_shorten(label, width);

	chart_text(&drawing->chart, x, (place->top + place->bottom) / 2, ALIGN_START, CHART_INK, shortened);
}

GString *
dendrogram_draw(const ChartText *text, const Linkage *linkage, char *const *ids, const GArray *clusters,
                char *const *labels)
{
	g_autofree Place *places = g_new0(Place, linkage->root + 1);
	Drawing drawing = { chart_begin(text), linkage, places,
		                .names_leaves = linkage->leaves <= DENDROGRAM_MOST_NAMED };
	double bars = CHART_WIDTH - widest(labels, WIDEST_LABEL) - 12;
	double tips = bars - 4 - (drawing.names_leaves ? widest(ids, WIDEST_ID) + 8 : 0);
	double top = drawing.chart.height, bottom = place_clusters(&drawing, clusters, top + CLUSTER_GAP);
	double highest = linkage->nodes[linkage->root].height;

	drawing.x = chart_axis(0, highest > 1e-8 ? highest : 1, tips, 30, FORMAT_PLAIN);
	place_nodes(&drawing);
	chart_draw_x_axis(&drawing.chart, &drawing.x, top, bottom, "");
	chart_text(&drawing.chart, tips / 2 + 15, bottom + 34, ALIGN_MIDDLE, CHART_INK, text->x_label);
	for (guint node = linkage->leaves; node <= linkage->root; node++) {
		if (!places[node].is_hidden)
			draw_join(&drawing, node);
	}
	for (guint leaf = 0; drawing.names_leaves && leaf < linkage->leaves; leaf++)
		draw_label(&drawing, tips + 5, &places[leaf], ids[leaf], WIDEST_ID);
	for (guint i = 0; i < clusters->len; i++) {
		const Place *place = &places[g_array_index(clusters, guint, i)];

		chart_box(&drawing.chart, bars, place->top, 3, place->bottom - place->top, place->colour);
		draw_label(&drawing, bars + 8, place, labels[i], WIDEST_LABEL);
	}
	return chart_finish(&drawing.chart);
}
