/* The coverage of tests against that of real use, as `flinch lab coverage` gives it. */
#pragma once

#include "lab/result/result.h"

#define MOST_VERSIONS 1000

/* Each path is an lcov file or a folder of them. */
Result *coverage_result_of_version(const char *tests_path, const char *use_path, GError **error);

/* From a table with a row for each version, the oldest first. */
Result *coverage_result_of_series(const char *path, GError **error);
