/* The tables and the chart of an evaluation. Both functions take over the JSON. */
#pragma once

#include "lab/result/result.h"

Result *evaluation_result(cJSON *json);
Result *learning_result(cJSON *json);
