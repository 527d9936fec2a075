/* reproduce.R, which recomputes the headline figures with lme4. */
#pragma once

#include "analysis/report/analysis.h"

/* A table that is no export's may have any shape, so the script gets a plain copy of its ratings to read. */
void reproduce_add_files(const Analysis *analysis, cJSON *view, Outputs *outputs);
