/* Which raters are strict or lenient? Which are flagged? */
#pragma once

#include "analysis/raters/flags.h"
#include "base/arena.h"

typedef struct {
	const char *name;
	const RaterFit *fit;
	double p_holm;
} RaterScore;

/* The most marked first. */
typedef struct {
	const RaterScore **at;
	guint count;
} RaterList;

typedef struct {
	RaterScore *all; /* by the dataset's numbers */
	RaterList strict, lenient;
	double typical_correlation;
} RaterScores;

RaterScores rater_scores_of(Arena *arena, const Dataset *data, const RaterFit *fits);

typedef struct {
	const Conduct *conduct;
	const char *flags; /* their names, with spaces between them */
	double correlation;
	const char *why_no_correlation;
} FlaggedRater;

typedef struct {
	FlaggedRater *at;
	guint count;
	guint by_flag[FLAGS];
	double speeding_seconds;
} FlaggedRaters;

FlaggedRaters flagged_raters_of(Arena *arena, const Dataset *data, const RaterFit *fits,
                                const RaterFlags *flags);

extern const char NO_TYPICAL_CORRELATION[], TIME_UNKNOWN[];
