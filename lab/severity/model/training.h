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
	Ratings *ratings; /* as levels, which count from 0; families take in the table of items */
	GArray *terms;
	cJSON *left_out;  /* as from terms_choose */
	double *readings; /* by item, then by term */
	guint *missing;   /* by term: the faulty items that have no value */
	bool *is_faulty;  /* by item; nothing is learned from controls */
	guint faulty_count;
	guint *application_of; /* by item */
	guint application_count;
} Training;

/* Those of the analysis.json beside a table of ratings, if there is one. */
bool training_apply_settings(AnalysisSettings *settings, const char *table, GError **error);

Training *training_load(const TrainingFiles *files, GError **error);

/* From what the files held. Takes over the ratings, which are levels. */
Training *training_new(Ratings *ratings, Scale scale, ItemValues *values, const TrainingFiles *files,
                       GError **error);
void training_free(Training *training);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Training, training_free)

/* A fault is severe if at least half of its ratings are. */
bool counts_are_severe(Scale scale, const double counts[MOST_LEVELS]);

/* By item, of the ratings that `is_used` marks, or all for NULL. A control's are 0. */
LevelCounts *training_counts(const Training *training, const bool *is_used);

/* An item's value for each of a model's terms. */
void training_scale_item(const Training *training, const GArray *terms, size_t item, double *values);

/*
 * Learns from the ratings that `is_used` marks, or all for NULL, and from no item that has none of them. The
 * model flags the share `recall` of the severe faults among them, and as few others as it can.
 */
SeverityModel *training_fit(const Training *training, const bool *is_used, double recall);

Prediction training_predict(const Training *training, const SeverityModel *model, guint item);
