/* The parts of the summary, each in a file of its own. They add their keys to `summary`. */
#pragma once

#include "analysis/math/distributions.h"
#include "analysis/raters/flags.h"
#include "analysis/summary/json_values.h"
#include "analysis/survey.h"

/* The stated limits of size. */
bool summary_check_size(const Dataset *data, GError **error);

void summary_put_left_out(cJSON *summary, const Dataset *data, const Survey *survey);
void summary_put_warnings(cJSON *summary, const Dataset *data);

/* Question 1, for one set of items. */
void summary_put_agreement(cJSON *object, const Sample *sample, const Model *model);

/* Question 2: the raters, from the faulty items' sample and model; then the items. */
cJSON *summary_put_size(cJSON *summary, const Dataset *data, const Sample *sample, const Model *model);
void summary_put_items_needed(cJSON *size, const Dataset *data);

/* Questions 3 and 4, in this order. The groups return the list that `applications` holds. */
cJSON *summary_put_groups(cJSON *summary, const Dataset *data, const Sample *faulty, const Model *model);
void summary_put_comparisons(cJSON *summary, cJSON *applications, const Dataset *data);
void summary_put_origin_tests(cJSON *summary, const Dataset *data);

/* Questions 5 to 7. The model is that of all items. */
void summary_put_survey(cJSON *summary, const Dataset *data, const Survey *survey);
void summary_put_attributes(cJSON *summary, const Dataset *data);
void summary_put_items(cJSON *summary, const Dataset *data, const Model *model);
void summary_put_raters(cJSON *summary, const Dataset *data, const RaterFit *raters);

/*
 * The flags. The figures without the flagged raters take another fit, which runs on a thread of its own
 * between these two calls. The model is that of the faulty items.
 */
typedef struct FlagsJob FlagsJob;

FlagsJob *summary_begin_flags(const Dataset *data, const RaterFit *fits, const Model *model);
void summary_put_flags(cJSON *summary, FlagsJob *taken);

/* The headlines of question 3 alone: `overall` and `origins`, and `comparisons` with only the main one. */
void summary_put_group_means(cJSON *object, const Dataset *data);
void summary_put_main_comparison(cJSON *object, const Dataset *data);

void summary_put_origin_and_role(cJSON *object, const Group *group);
