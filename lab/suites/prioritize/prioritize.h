/* Orders or reduces a suite, and compares the methods. */
#pragma once

#include "lab/result/result.h"
#include "lab/suites/prioritize/cross_validation.h"

Result *prioritize_suite(const RatedSuite *suite, const Plan *plan);
