/*
 * A study's files, all as of one moment: its data, and what `flinch analyze --out` makes of them. The last
 * export stays in memory while its study is unchanged. Call these outside any transaction.
 */
#pragma once

#include "analysis/report/outputs.h"
#include "study/study.h"

/* These three write to the activity log. */

/* A file by its name in the export, such as "charts/forest.svg". A data file needs no analysis. */
GBytes *export_file(Db *db, const Study *study, const char *name, GError **error);

/* If the ratings are past the limits of the analysis, a note that says so stands in for its files. */
bool export_zip(Db *db, const Study *study, int fd, GError **error);

bool export_folder(Db *db, const Study *study, const char *folder, GError **error);

/* For showing an export, which the activity log does not record. Threads may share one. */
typedef struct Export Export;

Export *export_take(Db *db, const Study *study, GError **error);
void export_unref(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_unref)

const Outputs *export_data(const Export *export);

/* The analysis's files. */
const Outputs *export_results(Export *export, GError **error);

/* As report_body(), with each item's name linked to `item_link` and the name. */
GString *export_report_body(Export *export, const char *item_link, GStrv *file_names, GError **error);
