/* The columns of a long table that tell how its raters went about the task. All are optional. */
#pragma once

#include "analysis/raters/conduct.h"
#include "base/table/table.h"

typedef struct {
	int response_ms, answered_at, checks_shown, checks_failed;
} ConductColumns;

ConductColumns conduct_columns_find(const Table *table, bool is_simulated);

void conduct_columns_read(const ConductColumns *columns, const Table *table, guint row, ConductLog *log,
                          Problems *problems);
