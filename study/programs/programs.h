/*
 * Ratings by programs, such as language models, which an owner adds to a study as a table. They are kept
 * apart from the answers, so that nothing which counts people can see them. A copy of the study has none.
 */
#pragma once

#include "analysis/input/program_table.h"
#include "study/study.h"

#define PROGRAM_TABLE_MOST_BYTES (64 << 20)

typedef struct {
	const char *file; /* for messages */
	GBytes *content;
	const char *program; /* its name, or NULL if a column has it */
} ProgramUpload;

/*
 * Stores all of the table or nothing, in a transaction of its own, in place of the programs of the same
 * names. Returns a sentence on what it did. What is wrong with the table's rows or columns is also in
 * `problems`.
 */
char *programs_store(Db *db, const Study *study, const ProgramUpload *upload, Problems *problems,
                     GError **error);

/* In a transaction of its own. Letter case does not count in the name. */
bool programs_remove(Db *db, const Study *study, const char *program, GError **error);

/* [{ name, by_people: false, runs, items, ratings, mean, added_at }] */
cJSON *programs_list(Db *db, const Study *study, GError **error);

/* For Ratings.programs. */
Ratings *programs_ratings(Db *db, const Study *study, GError **error);

/* The rows of the export's file. */
Rows *programs_select(Db *db, const Study *study, GError **error);

/* Under the study's lock: fails if the scale would change under stored ratings. */
bool programs_check_scale(Db *db, const Study *study, Scale scale, GError **error);
