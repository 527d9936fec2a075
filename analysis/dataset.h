/* Ratings made ready for analysis: the settings applied, each item's mean, and the items in groups. */
#pragma once

#include "analysis/agreement/sample.h"
#include "analysis/settings.h"

typedef enum {
	ROLE_REFERENCE,
	ROLE_SEEDED,
	ROLE_OTHER,  /* a faulty origin, where there is no reference */
	ROLE_POOLED, /* all seeded origins together */
	ROLE_CONTROL,
	ROLE_OVERALL,
} Role;

typedef struct {
	const char *name;
	Role role;
	guint count;
	guint *items; /* by application, then by number */
} Group;

/* What a rating counts as. The scores from 0 up are 1 for a rating at or below that level, otherwise 0. */
typedef enum {
	SCORE_RATING = -3,
	SCORE_SEVERE = -2,
	SCORE_NOTICED = -1, /* above level 0 */
	SCORE_UP_TO_LEVEL = 0,
} Score;

typedef struct {
	const Ratings *ratings;
	const AnalysisSettings *settings;
	Sample *sample;        /* all items, numbered as in `ratings` */
	double *means;         /* by item; means that are equal on paper are equal here */
	double item_variance;  /* of the faulty items' means, within an origin and an application */
	double least, most;    /* of the ratings given */
	double floor, ceiling; /* of those that could be given; infinite if that is unknown */

	double mean_margin;  /* the settings', or else the usual one on this scale */
	bool scale_is_known; /* its levels are named, or the ratings are 0-4 and some are severe */

	guint level_count;             /* 0 if the scale has no levels; then the next two are NULL */
	guint8 *levels;                /* by row */
	guint (*level_counts)[LEVELS]; /* by item */
	double clustering[LEVELS]; /* of the faulty items' shares up to each level: their variance over the most
	                              possible */

	GPtrArray *applications; /* their names, sorted; items without one make up one more */
	guint *application_of;   /* by item */

	GArray *origins;           /* Group: the reference, the others by name, those pooled, the controls */
	guint faulty_origin_count; /* the first ones of `origins`, which do not overlap */
	Group faulty;              /* all items but the controls */
	const Group *reference, *pooled, *controls; /* each may be NULL */
	const Group *main_a, *main_b;               /* the comparison that the study is about, or NULL */
} Dataset;

/* Borrows both arguments. Fails if the settings do not fit the ratings. */
Dataset *dataset_new(const Ratings *ratings, const AnalysisSettings *settings, GError **error);
void dataset_free(Dataset *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

static inline const Group *
dataset_origin(const Dataset *data, guint index)
{
	return &g_array_index(data->origins, Group, index);
}

static inline bool
level_scores(guint level, Score score)
{
	return score == SCORE_SEVERE    ? level >= SEVERE_LEVEL
	       : score == SCORE_NOTICED ? level > 0
	                                : (int)level <= score;
}

static inline double
dataset_row_score(const Dataset *data, guint row, Score score)
{
	return score == SCORE_RATING ? data->sample->rows[row].value : level_scores(data->levels[row], score);
}

double dataset_item_score(const Dataset *data, guint item, Score score);

/* dataset_groups.c */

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

/* The sentence for what needs levels, on a scale that has none. */
extern const char NO_LEVELS[];
