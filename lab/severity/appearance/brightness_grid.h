/* A screenshot as seen at a glance: the brightness of each cell of a grid. Needs gd. */
#pragma once

#include "base/error.h"

#define GLANCE_CELL 32 /* pixels */

typedef struct {
	guint columns, rows;
	guint height;     /* in pixels */
	double blankness; /* the share of cells that have one shade only */
	float *cells;     /* from 0 to 255, by row */
} Glance;

/* From a PNG, JPEG or WebP. The error's message goes on from the file's name. */
Glance *glance_new(GBytes *image, GError **error);
void glance_free(Glance *glance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glance, glance_free)

/*
 * The share of cells that differ, a cell that only one has included. `zones`, unless NULL, gets the same for
 * each of `side` by `side` parts of the page.
 */
double glance_change(const Glance *a, const Glance *b, double *zones, guint side);
