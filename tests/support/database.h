/* A real PostgreSQL with today's schema, for one test program. */
#pragma once

#include "db/db.h"

/* Connected while run_with_database() runs. The tests share it, so each makes a study of its own. */
extern Db *test_db;

/* In place of g_test_run(). PostgreSQL stops when the program ends, even by a failed assertion. */
int run_with_database(void);

/* Runs statements, which must succeed. */
void run_sql(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A query's rows as PostgreSQL writes records: "(1,open) (2,)" is two rows, and the second ends in a null. */
char *query_rows(const char *format, ...) G_GNUC_PRINTF(1, 2);

#define assert_rows(expected, ...)                                                                           \
	do {                                                                                                     \
		g_autofree char *actual_rows = query_rows(__VA_ARGS__);                                              \
		g_assert_cmpstr(actual_rows, ==, expected);                                                          \
	} while (0)

/* Calls `function(test_db, ..., &error)` in a transaction, and commits. It must succeed. */
#define assert_commits(function, ...)                                                                        \
	do {                                                                                                     \
		g_autoptr(GError) failure = NULL;                                                                    \
		g_autoptr(Transaction) transaction = db_begin(test_db, &failure);                                    \
		bool is_done = function(test_db, __VA_ARGS__, &failure) && db_commit(transaction, &failure);         \
		g_assert_no_error(failure);                                                                          \
		g_assert_true(is_done);                                                                              \
	} while (0)

/* The same call must fail with that code, and with those words in its message. It is rolled back. */
#define assert_refuses(code, words, function, ...)                                                           \
	do {                                                                                                     \
		g_autoptr(GError) refusal = NULL;                                                                    \
		g_autoptr(Transaction) transaction = db_begin(test_db, NULL);                                        \
		g_assert_nonnull(transaction);                                                                       \
		g_assert_false(function(test_db, __VA_ARGS__, &refusal));                                            \
		g_assert_error(refusal, FLINCH_ERROR, code);                                                         \
		g_assert_cmpstr(strstr(refusal->message, words) ? words : refusal->message, ==, words);              \
	} while (0)

/* Whether the schema itself refuses a statement, with those words in its message. */
bool sql_is_refused(const char *words, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A new folder, which is removed with the database. */
char *scratch_folder(void);
