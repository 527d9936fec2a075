/* The whole analysis. summary/ writes it as JSON, and report/ as sentences, tables and charts. */
#pragma once

#include "analysis/results/applications.h"
#include "analysis/results/attributes.h"
#include "analysis/results/cautions.h"
#include "analysis/results/items.h"
#include "analysis/results/items_needed.h"
#include "analysis/results/origin_tests.h"
#include "analysis/results/rater_groups.h"
#include "analysis/results/raters.h"
#include "analysis/results/raters_needed.h"
#include "analysis/results/survey_match.h"
#include "analysis/results/unflagged.h"

#define RESULTS_THREADS 2

/* Is the study large enough? */
typedef enum {
	SIZE_UNKNOWN,
	SIZE_TOO_FEW_ITEMS,     /* to decide the main comparison */
	SIZE_TOO_FEW_RATERS,    /* for the target ICC, in a study without a main comparison */
	SIZE_ENOUGH_TO_COMPARE, /* but not for the target ICC */
	SIZE_ENOUGH,
} SizeVerdict;

/* A part of the study in which origins differ that are equivalent on the whole. */
typedef struct {
	const Pair *pair;        /* NULL if there is none */
	const char *application; /* NULL if the part is one of the seeded origins */
} Exception;

/* What is undefined is NAN, and a `reason` near it says why. */
typedef struct {
	Dataset *data;
	bool is_simulated;
	Cautions left_out, warnings;

	Agreement all, faulty; /* the faulty items' is the headline */
	SizeVerdict size;
	const char *why_size_is_unknown;
	RatersNeeded raters_needed;
	ItemsNeeded items_needed; /* only with a main pair */

	GroupSummary overall, *origins; /* by the index of Dataset.origins */
	Pairs pairs;
	const Pair *main;
	LevelShares main_shares;
	const char *why_no_main; /* if `main` is NULL */
	Exception exception;
	Applications applications;
	OriginTests origin_tests;

	SurveyMatch survey;
	Attributes attributes;
	ItemScores items;
	RaterScores raters;
	RaterGroups rater_groups;

	FlaggedRaters flagged;
	Unflagged *unflagged;
	const char *why_no_unflagged; /* if `unflagged` is NULL */

	Arena *arenas[RESULTS_THREADS]; /* own the lists; one for each thread */
} Results;

/*
 * Borrows the ratings and the settings. `survey` may be NULL, and there may be no ratings at all. Fails only
 * past a size limit, or if the settings do not fit the ratings. Safe on any thread.
 */
Results *results_new(const Ratings *ratings, const Survey *survey, const AnalysisSettings *settings,
                     GError **error);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

/* `origin` is one of the dataset's own. */
const GroupSummary *results_origin(const Results *results, const Group *origin);

typedef enum {
	WITHOUT_CONTROLS,
	WITH_CONTROLS,
} Controls;

/* GroupSummary: the origins or, where the faults have none, all faults as one group. */
GPtrArray *results_groups(const Results *results, Controls controls);

/* For watching a study fill: the headline agreement and the raters needed, from one fit. */
typedef struct {
	Agreement faulty;
	RatersNeeded raters_needed;
} Progress;

bool results_progress(const Ratings *ratings, const AnalysisSettings *settings, Progress *progress,
                      GError **error);
