/* Orders or reduces a suite, and compares the methods. */
#pragma once

#include "lab/prioritize/trial.h"
#include "lab/result.h"

Result *prioritize_suite(const RatedSuite *suite, const Plan *plan);
