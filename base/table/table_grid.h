/* The table reader's first step: text split into rows of cleaned cells, with no notion of a header yet. */
#pragma once

#include "base/error.h"

#define NO_BREAK_SPACE "\xC2\xA0"

typedef struct {
	guint number; /* as a spreadsheet counts */
	guint first;  /* in Grid.cells */
	guint width;
} GridRow;

typedef struct Grid {
	char separator;
	GArray *rows;  /* GridRow: those that hold something */
	GArray *cells; /* guint: where each starts in `text` */
	GByteArray *text;
	guint used; /* of `text` */
} Grid;

Grid *grid_new(char separator);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* `text` is valid UTF-8. After an error, the grid holds the rows before it. */
bool grid_parse(Grid *grid, const char *name, const char *text, size_t size, GError **error);

static inline const GridRow *
grid_row(const Grid *grid, guint row)
{
	return &g_array_index(grid->rows, GridRow, row);
}

/* "" past the row's end. */
static inline const char *
grid_cell(const Grid *grid, guint row, guint column)
{
	const GridRow *cells = grid_row(grid, row);

	return column < cells->width
	           ? (const char *)grid->text->data + g_array_index(grid->cells, guint, cells->first + column)
	           : "";
}
