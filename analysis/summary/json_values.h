/* Puts results into the summary's tree, where each null has its reason beside it. Keys must be literals. */
#pragma once

#include "analysis/agreement/model.h"
#include "analysis/comparison/estimate.h"

cJSON *put_object(cJSON *parent, const char *key);
cJSON *put_array(cJSON *parent, const char *key);

void put_null(cJSON *object, const char *key, const char *reason);
void put_count(cJSON *object, const char *key, double count);

/* Null unless the value is finite. */
void put_number(cJSON *object, const char *key, double value, const char *reason);

/* Null if there is a reason. */
void put_verdict(cJSON *object, const char *key, bool value, const char *reason);

/* Nothing if the text is NULL. */
void put_text(cJSON *object, const char *key, const char *text);

cJSON *put_estimate(cJSON *parent, const char *key, Estimate estimate);
cJSON *put_difference(cJSON *parent, const char *key, Estimate difference);
void put_anova_term(cJSON *parent, const char *key, const AnovaTerm *term);
void put_anova_residual(cJSON *parent, const AnovaTerm *residual);

/*
 * Tests gaps between two distributions' cumulative shares, one for each level but the last. The gap with the
 * smallest p is the one shown, and both its p and its interval allow for that choice (Bonferroni).
 */
void put_gaps(cJSON *object, const Estimate *gaps, guint count);

/* Gives each object of the family, which has "p", its "p_holm". */
void put_holm(const GPtrArray *family);

/* Puts whether the test's "p_holm" is below ALPHA. */
void put_significance(cJSON *object, const char *key, const cJSON *test);
