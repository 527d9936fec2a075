/* A study's ratings and its items' columns, made ready to learn from. */
#pragma once

#include "analysis/ratings.h"
#include "analysis/settings.h"
#include "lab/severity/model/model.h"

#define FEWEST_TRAINING_ITEMS 10
#define DEFAULT_RECALL 0.9

typedef struct {
	const char *ratings;  /* an analysis.json beside it applies */
	const char *items;    /* more columns; may be NULL */
	char *const *columns; /* as for terms_choose */
} TrainingFiles;

typedef struct {
	Scale scale;
	Ratings *ratings; /* as levels, which count from 0 */
	GArray *terms;
	cJSON *left_out;  /* as from terms_choose */
	double *readings; /* by item, then by term */
	guint *missing;   /* by term: the faulty items that have no value */
	bool *is_faulty;  /* by item; nothing is learned from controls */
	guint faulty_count;
	guint *family_of; /* by item: the first of its family */
} Training;

/* Those of the analysis.json beside a table of ratings, if there is one. */
bool training_apply_settings(AnalysisSettings *settings, const char *table, GError **error);

Training *training_load(const TrainingFiles *files, GError **error);
void training_free(Training *training);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Training, training_free)

/* A fault is severe if at least half of its ratings are. */
bool counts_are_severe(Scale scale, const double counts[MOST_LEVELS]);

/*
 * Learns from the ratings that `is_used` marks, or all for NULL, and from no item that has none of them. The
 * model flags the share `recall` of the severe faults among them, and as few others as it can. `errors` is as
 * for ordinal_fit.
 */
SeverityModel *training_fit(const Training *training, const bool *is_used, double recall, double *errors);

Prediction training_predict(const Training *training, const SeverityModel *model, guint item);
