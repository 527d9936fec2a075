/* Turns items' columns into the numbers that a model weighs. */
#pragma once

#include "lab/severity/model/item_values.h"

#define MOST_TERMS 100
#define TREE_PREFIX "tree_" /* of the columns that need an expected page */

/* A column of numbers, or one word in a column of words, which counts 1 for the items that have it. */
typedef struct {
	char *column;
	char *word;  /* in lower case; NULL for numbers */
	double mean; /* which an item without a value is taken to have */
	double unit; /* the standard deviation of numbers; 1 for a word */
} Term;

/* An empty array of Term. */
GArray *terms_new(void);

/*
 * The terms of the columns that `patterns` match, such as "page_*". With NULL, those of every column that
 * varies and that most of the items have, but for labels and the tree's. `left_out` gets a `column` and a
 * `reason` for each that is of no use. Fails if no term is left.
 */
GArray *terms_choose(const GPtrArray *items, char *const *patterns, cJSON *left_out, GError **error);

/* Fails, naming the item, if it lacks a column, or has a word where a number belongs. An empty cell will do.
 */
bool terms_check(const GArray *terms, const cJSON *item, GError **error);

/* The item's number; 1 or 0 for a word; NaN for an empty cell. */
double term_reading(const Term *term, const cJSON *item);

/* A reading's distance from the mean, in units. */
double term_scale(const Term *term, double reading);

/* Both in one. */
double term_value(const Term *term, const cJSON *item);

/* A copy with the mean and unit of these readings. If they would have given no term, it scales all to 0. */
Term term_rescaled(const Term *term, const double *readings, guint count);

/* Such as "page_words" or "language = php". */
char *term_label(const Term *term);
