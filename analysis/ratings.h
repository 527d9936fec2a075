/* Ratings as plain arrays, in one canonical order, so that no result depends on the order of a file's rows.
 */
#pragma once

#include "analysis/rated_item.h"
#include "analysis/raters/conduct.h"
#include "base/error.h"

/* Larger tables are refused. */
#define RATINGS_MAX 5000000
#define RATING_MAX_MAGNITUDE 1e12
#define MOST_RATER_GROUPS 50 /* and as many programs */

typedef struct {
	guint item, rater; /* indexes */
	double value;
} Rating;

typedef struct {
	guint skips;
	guint excluded_raters, excluded_rows;
	guint unfinished_raters, unfinished_rows; /* of those who are not excluded anyway */
	guint unrated_items;                      /* named, but left without a rating */
	guint silent_raters;                      /* named and not excluded, but without a rating */
} LeftOut;

/* Every item and rater here has a rating. Both are sorted by name. */
typedef struct Ratings {
	guint count, item_count, rater_count, attribute_count;
	Rating *rows; /* by item, then by rater */
	RatedItem *items;
	const char **raters;
	const char **rater_groups;    /* by rater; see ratings_group_of() */
	const char **attribute_names; /* sorted */
	Conduct *conduct;             /* of `raters`, and then by name of those who count but only skipped */
	guint conduct_count;
	LeftOut left_out;
	guint unfinished_count; /* of the raters here, those known not to have finished */
	bool simulated;
	GStringChunk *text; /* owns the strings */

	/* Owned, or NULL. Its raters are runs, and its groups programs. Only results/rater_groups.c reads it. */
	struct Ratings *programs;
	bool is_of_programs;
} Ratings;

/* NULL if the rater has none. */
static inline const char *
ratings_group_of(const Ratings *ratings, guint rater)
{
	return ratings->rater_groups != NULL ? ratings->rater_groups[rater] : NULL;
}

void ratings_free(Ratings *ratings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ratings, ratings_free)

/* Gathers ratings in any order. It copies all text. */
typedef struct RatingsBuilder RatingsBuilder;

/* The attributes' names end with NULL; NULL alone means that there are none. */
RatingsBuilder *ratings_builder_new(const char *const *attribute_names);
void ratings_builder_free(RatingsBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RatingsBuilder, ratings_builder_free)

/* The number that stands for this name in the calls below. New names count up from 0. */
guint ratings_builder_item(RatingsBuilder *builder, const char *name);
guint ratings_builder_rater(RatingsBuilder *builder, const char *name);

/*
 * Describes an item, once. Any text may be NULL or empty, and so may `attributes`, which otherwise has one
 * text for each name. The origins real, manual, mutant and none are recognised in any letter case. See
 * analysis/rated_item.h for what becomes of other spellings.
 */
void ratings_builder_describe(RatingsBuilder *builder, guint item, const char *origin,
                              const char *application, const char *const *attributes);

/*
 * Items that share a label of one kind, in any letter case, are relatives, and so are their relatives'
 * relatives. They make a family, whose ratings may be alike. A label that is NULL or empty does nothing.
 */
void ratings_builder_relate(RatingsBuilder *builder, guint item, const char *kind, const char *label);

/* The same for a family that is known by the name of one of its items, in which letter case counts. */
void ratings_builder_relate_to(RatingsBuilder *builder, guint item, const char *name);

/* A value of NAN is a skip. `row` is the place that a message about this rating names. */
void ratings_builder_add(RatingsBuilder *builder, guint rater, guint item, double value, guint row);

/* For the rater's times and checks; ratings and skips are counted for it. Valid until a rater is added. */
ConductLog *ratings_builder_log(RatingsBuilder *builder, guint rater);

/* The last two leave out all of the rater's rows, whether they are added before or after. */
typedef enum {
	RATER_COUNTS,
	RATER_COUNTS_UNFINISHED,
	RATER_OUT_UNFINISHED,
	RATER_EXCLUDED,
} RaterStanding;

void ratings_builder_set_standing(RatingsBuilder *builder, guint rater, RaterStanding standing);

/* A name that is NULL or empty is no group. Letter case does not tell groups apart. */
void ratings_builder_set_group(RatingsBuilder *builder, guint rater, const char *group);

void ratings_builder_mark_simulated(RatingsBuilder *builder);

/*
 * Fails if a rater rated an item twice, or past the limits above. The message starts with its place
 * ("row 9: ..."), for the caller to put the file's name before. The builder can only be freed afterwards.
 * Time O(ratings + names log names).
 */
Ratings *ratings_builder_finish(RatingsBuilder *builder, GError **error);
