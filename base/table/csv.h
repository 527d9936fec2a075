/*
 * Writes CSV: add cells, end each row, and finish.
 *
 * A spreadsheet runs a cell that starts with = + - or @. Such text gets an apostrophe in front, which
 * base/table/table.h takes off again. Numbers, negative ones too, stay as they are.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* NULL gives an empty cell. */
void csv_add_text(GString *csv, const char *text);

/* A cell for each text of a list that ends in NULL. */
void csv_add_texts(GString *csv, const char *const *texts);

/* 15 significant digits. NaN and infinity give an empty cell. */
void csv_add_number(GString *csv, double number);

/* The row must have a cell. */
void csv_end_row(GString *csv);

/* Takes over the string. Excel needs a byte-order mark for anything but ASCII, so only such a file gets one.
 */
GBytes *csv_finish(GString *csv);

/* For the reader: removes, in place, the apostrophes that csv_add_text added. */
void csv_remove_guards(char *text);
