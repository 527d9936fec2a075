/* The tables and the chart of an evaluation. Both functions take over the JSON. */
#pragma once

#include "lab/result/result.h"

Result *show_evaluation(cJSON *json);
Result *show_learning(cJSON *json);
