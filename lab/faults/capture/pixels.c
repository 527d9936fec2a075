#include "lab/faults/capture/pixels.h"

#include "lab/faults/capture/browser.h"

#include <gd.h>

enum {
	TILE = 8,
	COLUMNS = SCREENSHOT_WIDTH / TILE,
	ROWS = SCREENSHOT_MOST_HEIGHT / TILE,
	REACH_COLUMNS = 6, /* a clock's other digits lie within this many tiles of the one that moved */
	REACH_ROWS = 1,
};

struct Noise {
	bool tiles[ROWS][COLUMNS];
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gdImage, gdImageDestroy)

Noise *
noise_new(void)
{
	return g_new0(Noise, 1);
}

void
noise_free(Noise *noise)
{
	g_free(noise);
}

static gdImage *
decode(GBytes *png)
{
	gdImage *image = gdImageCreateFromPngPtr(g_bytes_get_size(png), (void *)g_bytes_get_data(png, NULL));

	g_assert(image != NULL && image->sx == SCREENSHOT_WIDTH && image->sy <= SCREENSHOT_MOST_HEIGHT);
	gdImagePaletteToTrueColor(image);
	return image;
}

static bool
differs(const gdImage *first, const gdImage *second, int x, int y)
{
	if (y >= first->sy || y >= second->sy)
		return true;

	int a = first->tpixels[y][x];
	int b = second->tpixels[y][x];
	return a != b && (abs(gdTrueColorGetRed(a) - gdTrueColorGetRed(b)) >= PIXELS_LEAST_CONTRAST ||
	                  abs(gdTrueColorGetGreen(a) - gdTrueColorGetGreen(b)) >= PIXELS_LEAST_CONTRAST ||
	                  abs(gdTrueColorGetBlue(a) - gdTrueColorGetBlue(b)) >= PIXELS_LEAST_CONTRAST);
}

/* Counts the pixels that differ outside `ignored`, and marks their tiles in `found`. */
static guint
compare(GBytes *first_png, GBytes *second_png, const Noise *ignored, Noise *found)
{
	if (g_bytes_equal(first_png, second_png))
		return 0;

	g_autoptr(gdImage) first = decode(first_png);
	g_autoptr(gdImage) second = decode(second_png);
	guint count = 0;

	for (int y = 0; y < MAX(first->sy, second->sy); y++) {
		for (int x = 0; x < SCREENSHOT_WIDTH; x++) {
			if (!ignored->tiles[y / TILE][x / TILE] && differs(first, second, x, y)) {
				found->tiles[y / TILE][x / TILE] = true;
				count++;
			}
		}
	}
	return count;
}

static void
mark_around(Noise *noise, int row, int column)
{
	for (int r = MAX(row - REACH_ROWS, 0); r <= MIN(row + REACH_ROWS, ROWS - 1); r++) {
		for (int c = MAX(column - REACH_COLUMNS, 0); c <= MIN(column + REACH_COLUMNS, COLUMNS - 1); c++)
			noise->tiles[r][c] = true;
	}
}

guint
noise_learn(Noise *noise, GBytes *first, GBytes *second)
{
	g_autoptr(Noise) none = noise_new();
	g_autoptr(Noise) found = noise_new();
	guint count = compare(first, second, none, found);

	for (int row = 0; row < ROWS; row++) {
		for (int column = 0; column < COLUMNS; column++) {
			if (found->tiles[row][column])
				mark_around(noise, row, column);
		}
	}
	return count;
}

guint
pixels_changed(const Noise *noise, GBytes *first, GBytes *second)
{
	g_autoptr(Noise) found = noise_new();

	return compare(first, second, noise, found);
}
