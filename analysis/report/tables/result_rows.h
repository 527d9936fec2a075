/* Gathers the rows of the tables that do not stand in the view as one list. Each appends to `rows`. */
#pragma once

#include "base/json_path.h"

typedef void GatherRows(const cJSON *view, cJSON *rows);

/* The faulty items and, if there are controls, all items. Rows have `items_used`; those of the last two are
 * as below.
 */
GatherRows rows_of_agreement, rows_of_anova, rows_of_classical;

/* These have `label`, and their values under `part`. */
GatherRows rows_of_raters_needed, rows_of_items_needed, rows_of_origin_by_application;

GatherRows rows_of_kruskal;

/* The origins, or all items as one group where there are none; the same without controls. */
GatherRows rows_of_groups, rows_of_faulty_groups;

/* Each comparison's contrasts, with `a`, `b`, `n_a`, `n_b`, `method` and `is_headline`. */
GatherRows rows_of_contrasts;

/* These have `application`. */
GatherRows rows_of_application_groups, rows_of_application_comparisons;

/* The headline figures with and without the flagged raters, if there are any. These have `raters_used`. */
GatherRows rows_of_flagged_agreement, rows_of_flagged_groups, rows_of_flagged_comparison;
