/* The researcher's choices for an analysis, as analysis.json holds them. */
#pragma once

#include "base/scale.h"
#include "base/settings/settings_table.h"

#define LEVELS 5
#define SEVERE_LEVEL 3         /* and those above it */
#define USUAL_MEAN_MARGIN 0.25 /* levels */

typedef struct {
	Scale scale;
	double mean_margin;    /* the largest difference of means that counts as none, in units of the ratings */
	double share_margin;   /* the same for the share of severe ratings */
	double target_icc;     /* the ICC(A,k) that the study aims at */
	bool merge_top_levels; /* count level 4 as level 3 throughout */
	bool exclude_unfinished;    /* leave out raters who did not complete their list */
	char *reference;            /* the origin that stands for real faults */
	bool levels_named;          /* false: the ratings are the levels 0-4, or there are no levels */
	double levels[MOST_LEVELS]; /* the lowest rating of each level, ascending */
	bool mean_margin_chosen;    /* otherwise an analysis fits it to the scale */
} AnalysisSettings;

/* To add a setting, add a member above and a row in settings.c. */
extern const SettingsTable ANALYSIS_SETTINGS_TABLE;

/* The defaults. */
AnalysisSettings *analysis_settings_new(void);
void analysis_settings_free(AnalysisSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AnalysisSettings, analysis_settings_free)

/*
 * Sets what the object names and keeps the rest, so options can be laid over a file.
 * It stops at the first unknown key or bad value; the caller adds the file's name to the message.
 */
bool analysis_settings_apply(AnalysisSettings *settings, const cJSON *object, GError **error);

/* The same, for the text of an analysis.json. */
bool analysis_settings_parse(AnalysisSettings *settings, const char *text, GError **error);

/* The same, for the file; the message names it. */
bool analysis_settings_load(AnalysisSettings *settings, const char *path, GError **error);

cJSON *analysis_settings_to_json(const AnalysisSettings *settings);
