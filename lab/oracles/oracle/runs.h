/* Compares two runs. Each is one page, or a folder whose files are matched by their paths within it. */
#pragma once

#include "lab/oracles/oracle/oracle.h"

#define RESPONSES_FILE "responses.csv" /* a replay folder's table of statuses */
#define RUN_MOST_FILES 200000

/* Learns from every file that both have. */
bool runs_learn_mask(Mask *mask, const char *clean, const char *clean_again, GError **error);

/*
 * { oracle, same, compared, masked_places, different: [{ file, missing_from, expected_status, actual_status,
 * findings }] }. Under every oracle, a file that one side lacks differs, and so does one whose status in
 * responses.csv has changed. `mask` may be NULL.
 */
cJSON *runs_compare(const Oracle *oracle, const Mask *mask, const char *expected, const char *actual,
                    GError **error);
