/* Short ways to define a ResultTable's columns. The names are common, so only .c files include this. */
#pragma once

#include "lab/result/result_table.h"

/* clang-format off */
#define COLUMNS(...) ((const Column[]){ __VA_ARGS__, { 0 } })
#define TEXT(heading, name, path) { heading, name, SHOW_TEXT, path }
#define NUMBER(heading, name, path, ...) { heading, name, SHOW_NUMBER, path, .format = __VA_ARGS__ }
#define COUNT(heading, name, path) NUMBER(heading, name, path, FORMAT_COUNT)
#define IN_CSV(heading, name, path) { heading, name, SHOW_NUMBER, path, .csv_only = true }
#define INTERVAL(heading, name, path, from, to, ...) \
	{ heading, name, SHOW_NUMBER, path, .lower = from, .upper = to, .format = __VA_ARGS__ }
#define SUFFIXED(heading, name, path, ...) INTERVAL(heading, name, path, path "_lower", path "_upper", __VA_ARGS__)
/* clang-format on */
