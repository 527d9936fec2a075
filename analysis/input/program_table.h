/* Programs' ratings from a table with the columns item and rating, and perhaps program and run. */
#pragma once

#include "analysis/ratings.h"
#include "base/problems.h"
#include "base/scale.h"

#define PROGRAM_RATINGS_FILE "program-ratings.csv" /* in an export */

typedef struct {
	const char *program, *run, *item;
	double rating;
} ProgramRating;

typedef struct {
	GArray *rows; /* ProgramRating */
	GStringChunk *text;
} ProgramTable;

ProgramTable *program_table_new(void);
void program_table_free(ProgramTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramTable, program_table_free)

/* Copies the text. Equal texts become one pointer. */
void program_table_add(ProgramTable *table, ProgramRating rating);

/* What a table must fit. Each member may be NULL. */
typedef struct {
	const char *program; /* the name, in place of a column */
	const Scale *scale;
	GHashTable *items; /* its keys are the names that a row may have */
} ProgramRules;

/* NULL, with an error, if anything is wrong. What is wrong with rows or columns is also in `problems`. */
ProgramTable *program_table_read(const char *name, GBytes *content, const ProgramRules *rules,
                                 Problems *problems, GError **error);

/* For Ratings.programs. No run may have rated an item twice. */
Ratings *program_table_ratings(const ProgramTable *table);
