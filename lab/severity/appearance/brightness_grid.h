/* A screenshot reduced to the mean brightness of each cell of a grid. */
#pragma once

#include "base/error.h"

#define BRIGHTNESS_CELL_SIDE 32 /* pixels */

typedef struct {
	guint columns, rows;
	guint height;     /* in pixels */
	double blankness; /* the share of cells that have one shade only */
	float *cells;     /* from 0 to 255, by row */
} BrightnessGrid;

/* From a PNG, JPEG or WebP. The error's message is meant to follow the file's name. */
BrightnessGrid *brightness_grid_new(GBytes *image, GError **error);
void brightness_grid_free(BrightnessGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BrightnessGrid, brightness_grid_free)

/*
 * The share of cells that differ or that only one grid has. `zones`, unless NULL, gets the same for each of
 * `side` by `side` parts of the page.
 */
double brightness_grid_change(const BrightnessGrid *a, const BrightnessGrid *b, double *zones, guint side);
