/* Groups of items: by origin, and within an application. */
#pragma once

#include "analysis/dataset.h"

/* Fills in the dataset's applications and groups. */
void groups_find(Dataset *data);

/* The group's items in one application; perhaps none. It borrows the group's list. */
Group group_within(const Dataset *data, const Group *group, guint application);

/* How many of the group's items are in applications that the other has too. */
guint group_count_shared(const Dataset *data, const Group *group, const Group *other);

bool groups_cover_same_applications(const Dataset *data, const Group *a, const Group *b);

/* The group's ratings as that score. */
Sample *group_sample(const Dataset *data, const Group *group, Score score);

/* Each item's mean score, in the group's order. */
double *group_scores(const Dataset *data, const Group *group, Score score);

double *group_sorted_means(const Dataset *data, const Group *group);
