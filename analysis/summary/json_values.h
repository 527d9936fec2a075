/* Puts results into the summary's tree, where each null has its reason beside it. Keys must be literals. */
#pragma once

#include "analysis/agreement/model.h"
#include "analysis/comparison/estimate.h"
#include "analysis/dataset.h"

cJSON *put_object(cJSON *parent, const char *key);
cJSON *put_array(cJSON *parent, const char *key);

void put_null(cJSON *object, const char *key, const char *reason);

/* Null if there is a reason, and then it returns NULL. */
cJSON *put_object_unless(cJSON *parent, const char *key, const char *reason);

void put_count(cJSON *object, const char *key, double count);
void put_flag(cJSON *object, const char *key, bool flag);

/* Null unless the value is finite. */
void put_number(cJSON *object, const char *key, double value, const char *reason);

void put_finding(cJSON *object, const char *key, Finding finding, const char *reason);

/* Nothing if the text is NULL. */
void put_text(cJSON *object, const char *key, const char *text);

/* Under three keys. */
void put_interval(cJSON *object, const char *value, const char *lower, const char *upper, Interval interval);
#define PUT_SUFFIXED(object, key, interval) put_interval(object, key, key "_lower", key "_upper", interval)

void put_estimate(cJSON *parent, const char *key, Estimate estimate);
void put_difference(cJSON *parent, const char *key, Estimate difference);
void put_gap_test(cJSON *object, const Dataset *data, const GapTest *test);
void put_anova_term(cJSON *parent, const char *key, const AnovaTerm *term);
void put_anova_residual(cJSON *parent, const AnovaTerm *residual);
