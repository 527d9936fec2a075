/* A severity model, and its file. docs/lab/severity.md has the format. */
#pragma once

#include "lab/severity/model/ordinal.h"
#include "lab/severity/model/terms.h"

#define MODEL_FORMAT "flinch-severity-model"
#define MODEL_VERSION 1

typedef struct {
	GArray *terms;      /* Term */
	double *parameters; /* the thresholds, then a weight for each term */
	double severe_from; /* the score from which an item is flagged as severe */
	bool simulated;     /* it learned from simulated ratings */
} SeverityModel;

SeverityModel *severity_model_load(const char *path, GError **error);
bool severity_model_save(const SeverityModel *model, const char *path, GError **error);
void severity_model_free(SeverityModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SeverityModel, severity_model_free)

/* Whether it weighs a column that needs an expected page. */
bool severity_model_needs_tree(const SeverityModel *model);

typedef struct {
	double chances[LEVELS]; /* that a person gives each level */
	double severity;        /* the mean rating */
	guint level;            /* the likeliest */
	bool is_severe;
} Prediction;

Prediction prediction_at(const double thresholds[THRESHOLDS], double score, double severe_from);

/* Fails as terms_check does. */
bool severity_model_predict(const SeverityModel *model, const cJSON *item, Prediction *prediction,
                            GError **error);
