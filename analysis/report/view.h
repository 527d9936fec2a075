/*
 * What the report's sentences are filled from. The results hold the verdicts, and templates only choose the
 * words for them. A figure is { value, lower, upper, reason }, as text with the decimals that suit it. A
 * test's figure also has `p`.
 */
#pragma once

#include "analysis/report/inputs.h"
#include "base/json_path.h"

cJSON *report_view_new(const Report *report);
