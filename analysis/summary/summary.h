/* The results as the tree that summary.json holds. docs/summary.md lists its keys. */
#pragma once

#include "analysis/results/results.h"

cJSON *summary_of(const Results *results);

/* The settings that were used, as analysis.json holds them. */
cJSON *summary_settings(const Results *results);

/*
 * The text of summary.json: numbers have 15 digits, and an object of plain values stands on one line.
 * cJSON_Print scans back each number that it prints, which takes as long as the statistics do.
 */
GBytes *summary_print(const cJSON *summary);
