/* A study's files for analysis elsewhere. No token or completion code is in them. */
#pragma once

#include "analysis/report/outputs.h"
#include "study/study.h"

/* ratings.csv, items.csv and raters.csv, all as of one moment. */
Outputs *export_data(Db *db, const Study *study, GError **error);

/* What `flinch analyze --out` makes of that data. `item_link` is as in AnalysisRequest, and may be NULL. */
Outputs *export_results(Db *db, const Study *study, const Outputs *data, const char *item_link,
                        GError **error);
