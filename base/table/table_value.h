/* What table.c needs of table_value.c. */
#pragma once

#include "base/table/table.h"

/* The mark of the first number that leaves no doubt, such as 2,5; else the one that goes with the separator.
 */
char table_find_decimal_mark(const Table *table);
