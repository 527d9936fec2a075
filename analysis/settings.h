/* The researcher's choices for an analysis, as analysis.json holds them. */
#pragma once

#include "base/scale.h"
#include "base/settings/settings_table.h"

#define ANALYSIS_SETTINGS_FILE "analysis.json"
#define USUAL_MEAN_MARGIN 0.25 /* on the usual scale */

typedef struct {
	Scale scale;
	bool scale_chosen;     /* otherwise the usual one is a guess, which the ratings may not fit */
	GStrv labels;          /* the raters' words for each level, which may be ""; NULL if they are unknown */
	double mean_margin;    /* the largest difference of means that counts as none, in units of the ratings */
	double share_margin;   /* the same for the share of severe ratings */
	double target_icc;     /* the ICC(A,k) that the study aims at */
	bool merge_top_levels; /* count all severe levels as the lowest of them */
	bool exclude_unfinished; /* leave out raters who did not complete their list */
	char *reference;         /* the origin that stands for real faults */
	int levels_named;        /* how many; 0 if the ratings are those of the scale, or there are no levels */
	double levels[MOST_LEVELS]; /* the lowest rating of each level, ascending */
	bool mean_margin_chosen;    /* otherwise an analysis fits it to the scale */
} AnalysisSettings;

/* For ratings whose highest lies `span` above their lowest. */
static inline double
usual_mean_margin(double span)
{
	return USUAL_MEAN_MARGIN * span / (USUAL_SCALE.highest - USUAL_SCALE.lowest);
}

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

/*
 * Takes the scale and the labels alone from the export in that folder. Where its analysis.json has none, as
 * in older exports, the labels are those of its study.json. A file that cannot be read gives nothing.
 */
void analysis_settings_take_scale(AnalysisSettings *settings, const char *folder);

cJSON *analysis_settings_to_json(const AnalysisSettings *settings);
