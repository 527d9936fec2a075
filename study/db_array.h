/* PostgreSQL's text form of arrays, which carries many values in one parameter or one cell. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The string is a whole array after each call, ready for db_text(array->str). */
GString *db_array_new(void);
/* A negative number stands for null. */
void db_array_add_int(GString *array, int value);
void db_array_add_text(GString *array, const char *text);

/* Reads the next number from an array of integers, none negative or null, and moves the cursor past it. */
bool db_array_next_int(const char **cursor, int *value);
