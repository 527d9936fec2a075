/* A table of results, lined up for a terminal. */
#pragma once

#include "base/json.h"

/* `layout` comes from report_table_layout. */
void text_table_append(GString *text, const cJSON *layout);
