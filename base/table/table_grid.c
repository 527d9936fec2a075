#include "base/table/table_grid.h"

#include "base/table/csv.h"
#include "base/table/table_limits.h"
#include "base/text.h"

#include <csv.h>

typedef struct {
	Grid *grid;
	GridRow row; /* the one being read */
	guint *row_cells;
	bool filled;
	int last_line_end;
	const char *excess; /* the limit that was passed */
} Splitter;

Grid *
grid_new(char separator)
{
	Grid *grid = g_new(Grid, 1);

	*grid = (Grid){
		.separator = separator,
		.rows = g_array_new(false, false, sizeof(GridRow)),
		.cells = g_array_new(false, false, sizeof(guint)),
		.text =
		    g_byte_array_append(g_byte_array_new(), (const guint8 *)"", 1), /* every empty cell points here */
		.used = 1,
	};
	return grid;
}

void
grid_free(Grid *grid)
{
	g_array_unref(grid->rows);
	g_array_unref(grid->cells);
	g_byte_array_unref(grid->text);
	g_free(grid);
}

static char *
trim(char *text)
{
	char *end = text + strlen(text);

	while (g_ascii_isspace(*text) || g_str_has_prefix(text, NO_BREAK_SPACE))
		text = g_utf8_next_char(text);
	while (end > text && (g_ascii_isspace(end[-1]) || g_str_equal(g_utf8_prev_char(end), NO_BREAK_SPACE))) {
		end = g_utf8_prev_char(end);
		*end = '\0';
	}
	return text;
}

static guint
store(Grid *grid, const char *cell, size_t length)
{
	guint start = grid->used;

	if (length == 0)
		return 0;
	grid->used += length + 1;
	if (grid->used >
	    grid->text->len) /* in large steps, as growing for each cell is a third of all the work */
		g_byte_array_set_size(grid->text, grid->used + TABLE_MOST_CELL_BYTES);
	memcpy(grid->text->data + start, cell, length + 1);
	return start;
}

/*
 * Composes accents, which macOS stores apart. Trims the text, unless csv.c protected it with an apostrophe.
 */
static guint
store_cleaned(Grid *grid, const char *cell)
{
	g_autofree char *copy = text_compose(cell);
	char first = *copy;

	csv_remove_guards(copy);

	const char *clean = first == '\'' && strlen(copy) < strlen(cell) ? copy : trim(copy);
	return store(grid, clean, strlen(clean));
}

static bool
is_clean(const char *cell, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if ((guchar)cell[i] >= 0x80 || cell[i] == '\'')
			return false;
	}
	return length == 0 || (cell[0] > ' ' && cell[length - 1] > ' ');
}

static void
take_cell(void *cell, size_t length, void *data)
{
	Splitter *splitter = data;

	if (length > TABLE_MOST_CELL_BYTES)
		splitter->excess = "a cell is longer than the limit of " G_STRINGIFY(TABLE_MOST_CELL_BYTES) " bytes";
	else if (splitter->row.width == TABLE_MOST_COLUMNS)
		splitter->excess = "there are more columns than the limit of " G_STRINGIFY(TABLE_MOST_COLUMNS);
	if (splitter->excess != NULL)
		return;

	guint start =
	    is_clean(cell, length) ? store(splitter->grid, cell, length) : store_cleaned(splitter->grid, cell);
	splitter->row_cells[splitter->row.width++] = start;
	splitter->filled |= start != 0;
}

static void
end_row(int line_end, void *data)
{
	Splitter *splitter = data;
	Grid *grid = splitter->grid;
	bool ends_crlf = line_end == '\n' && splitter->last_line_end == '\r' && splitter->row.width == 0;

	if (grid->rows->len > TABLE_MOST_ROWS && splitter->filled)
		splitter->excess = "there are more rows than the limit of " G_STRINGIFY(TABLE_MOST_ROWS);
	else if (grid->cells->len > TABLE_MOST_CELLS)
		splitter->excess = "there are more cells than the limit of " G_STRINGIFY(TABLE_MOST_CELLS);
	if (splitter->excess != NULL)
		return;

	if (splitter->filled) {
		g_array_append_val(grid->rows, splitter->row);
		g_array_append_vals(grid->cells, splitter->row_cells, splitter->row.width);
	}
	splitter->row = (GridRow){ .number = splitter->row.number + !ends_crlf, .first = grid->cells->len };
	splitter->filled = false;
	splitter->last_line_end = line_end;
}

/*
 * Strict parsing stops at any odd quote. One inside a bare cell, as in 5" disk, is harmless and is let
 * through. One inside a quoted cell would swallow the rows that follow.
 */
static bool
split(struct csv_parser *parser, const char *text, size_t size, Splitter *splitter)
{
	int strict = csv_get_opts(parser);

	for (size_t done = 0; done < size && splitter->excess == NULL;) {
		size_t wanted = MIN(size - done, TABLE_MOST_CELL_BYTES);
		size_t taken = csv_parse(parser, text + done, wanted, take_cell, end_row, splitter);

		done += taken;
		if (taken == wanted)
			continue;
		if (parser->quoted)
			return false;
		csv_set_opts(parser, strict & ~CSV_STRICT);
		csv_parse(parser, text + done++, 1, take_cell, end_row, splitter);
		csv_set_opts(parser, strict);
	}
	return csv_fini(parser, take_cell, end_row, splitter) == 0;
}

bool
grid_parse(Grid *grid, const char *name, const char *text, size_t size, GError **error)
{
	g_autofree guint *row_cells = g_new(guint, TABLE_MOST_COLUMNS);
	Splitter splitter = { .grid = grid, .row.number = 1, .row_cells = row_cells };
	struct csv_parser parser;

	csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
	csv_set_delim(&parser, grid->separator);
	csv_set_blk_size(&parser, TABLE_MOST_CELL_BYTES);

	bool well_quoted = split(&parser, text, size, &splitter);
	csv_free(&parser);
	if (splitter.excess != NULL)
		return error_set(error, ERROR_TOO_LARGE, "%s, row %u: %s.", name, splitter.row.number,
		                 splitter.excess);
	if (!well_quoted)
		return error_set(error, ERROR_INVALID,
		                 "%s, row %u: cell %u starts with a quote (\") but does not end with one. "
		                 "Put quotes around the whole cell, and write each quote inside it twice.",
		                 name, splitter.row.number, splitter.row.width + 1);
	return true;
}
