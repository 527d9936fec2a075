/* Reliability growth as `flinch lab growth` gives it. */
#pragma once

#include "lab/result/result.h"
#include "lab/suites/growth/failure_log.h"

/* A `span` of NaN stands for the mean time between failures so far. */
Result *growth_result(const FailureSource *source, double holdout, double span, GError **error);
