/* The report's charts, drawn from the results. */
#pragma once

#include "analysis/report/charts/plots.h"
#include "analysis/results/results.h"

typedef struct {
	const char *name; /* of its file, and in templates */
	const char *title;
	const char *caption;
	GString *(*draw)(const Results *results, ChartText *text);
} Figure;

/* Ending in one without a name. */
extern const Figure FIGURES[];

/* The SVG, or NULL if the ratings give nothing to draw. */
GString *figure_draw(const Figure *figure, const Results *results);
