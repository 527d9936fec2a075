/* Puts results into the report's view, in the forms that view.h describes. */
#pragma once

#include "analysis/comparison/estimate.h"
#include "analysis/report/precision.h"
#include "base/json_path.h"

/* These two give null unless the number is finite. */
void set_number(cJSON *object, const char *key, double number);
void set_formatted(cJSON *object, const char *key, double number, Precision precision);

void set_flag(cJSON *object, const char *key, bool flag);

/* Null, and NULL, unless it exists. */
cJSON *add_part(cJSON *parent, const char *key, bool exists);

/* Each returns the figure. */
cJSON *add_interval(cJSON *parent, const char *key, Interval interval, Precision precision);
cJSON *add_test(cJSON *parent, const char *key, Estimate estimate, Precision precision);
