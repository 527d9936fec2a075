/* From the bytes of ratings.csv to everything that is made of them. The commands and the server all come
 * here. */
#pragma once

#include "analysis/input/ratings_table.h"
#include "analysis/report/outputs.h"
#include "analysis/settings.h"

/* Only `ratings` and `settings` are required. */
typedef struct {
	GBytes *ratings;
	GBytes *survey;
	const AnalysisSettings *settings;
	const char *title;
	const char *const *notes; /* plain text for the top of the report, ending in NULL */
	const char *item_link;    /* an item's name links to this, followed by the name in URL encoding */
	bool simulated;           /* for a table without rows, which cannot say so itself */

	/* For a table that is no export's ratings.csv: */
	const char *ratings_path, *survey_path;
	RatingsLayout layout;
} AnalysisRequest;

typedef struct {
	const AnalysisRequest *request; /* borrowed */
	Ratings *ratings;
	GStrv unused_columns;
	cJSON *summary;
} Analysis;

Analysis *analysis_run(const AnalysisRequest *request, GError **error);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* The content of summary.json. */
GBytes *analysis_json(const Analysis *analysis);
