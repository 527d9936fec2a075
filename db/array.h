/* PostgreSQL's arrays, which carry many values in one parameter or one cell. */
#pragma once

#include "db/db.h"

/* The string is a whole array after each call, ready for db_text(array->str). */
GString *db_array_new(void);
/* A negative number stands for null. */
void db_array_add_int(GString *array, int value);
void db_array_add_text(GString *array, const char *text);

/* Integers as db_query_bytes() returns them: an int[] without nulls, or several that array_send() joined. */
typedef struct {
	const guint8 *at;
	const guint8 *end;
	guint32 left; /* in the array that is being read */
} DbInts;

DbInts db_ints(const Rows *rows, int row, const char *column);
bool db_ints_next(DbInts *ints, int *value);
