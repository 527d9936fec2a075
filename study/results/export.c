#include "study/results/export.h"

#include "analysis/report/report.h"
#include "base/json_path.h"
#include "base/zip.h"
#include "study/activity_log.h"
#include "study/items/set_methods.h"
#include "study/programs/programs.h"
#include "study/results/export_data.h"
#include "study/results/pictures.h"
#include "study/results/study_ratings.h"

#define NO_ANALYSIS_FILE "no-analysis.txt"

/* A study as the analysis takes it, and what that makes of it. Threads may share one. */
typedef struct {
	Study *study;
	int64_t progress;
	Ratings *ratings;
	Survey *survey;
	GStrv notes;
	char *set_methods;

	GMutex lock; /* over what follows, which is made on first use */
	Results *results;
	Outputs *files;
} Analysis;

static GMutex cache_lock;
static Analysis *cached;

static void
analysis_clear(void *data)
{
	Analysis *analysis = data;

	g_clear_pointer(&analysis->files, outputs_free);
	g_clear_pointer(&analysis->results, results_free);
	g_mutex_clear(&analysis->lock);
	g_free(analysis->set_methods);
	g_strfreev(analysis->notes);
	g_clear_pointer(&analysis->survey, survey_free);
	g_clear_pointer(&analysis->ratings, ratings_free);
	study_unref(analysis->study);
}

static void
analysis_unref(Analysis *analysis)
{
	g_atomic_rc_box_release_full(analysis, analysis_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_unref)

static Analysis *
analysis_read(Db *db, Study *study, int64_t progress, GError **error)
{
	g_autoptr(Analysis) analysis = g_atomic_rc_box_new0(Analysis);

	g_mutex_init(&analysis->lock);
	analysis->study = study_ref(study);
	analysis->progress = progress;
	if ((analysis->ratings = study_ratings(db, study, error)) == NULL ||
	    (analysis->ratings->programs = programs_ratings(db, study, error)) == NULL ||
	    (analysis->survey = study_survey(db, study, error)) == NULL ||
	    (analysis->set_methods = set_methods_read(db, study, error)) == NULL ||
	    (analysis->notes = export_notes_read(db, study, error)) == NULL)
		return NULL;
	return g_steal_pointer(&analysis);
}

static Analysis *
cache_find(const Study *study, int64_t progress)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache_lock);

	return cached != NULL && cached->study->revision == study->revision && cached->progress == progress
	           ? g_atomic_rc_box_acquire(cached)
	           : NULL;
}

static void
cache_store(Analysis *analysis)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache_lock);

	g_clear_pointer(&cached, analysis_unref);
	cached = g_atomic_rc_box_acquire(analysis);
}

/* NULL if the ratings are past the limits of the analysis. */
static const Results *
analysis_results(Analysis *analysis, GError **error)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&analysis->lock);

	if (analysis->results == NULL)
		analysis->results =
		    results_new(analysis->ratings, analysis->survey, analysis->study->settings->analysis, error);
	return analysis->results;
}

static Report
report_of(const Analysis *analysis, GHashTable *pictures, const char *item_link)
{
	return (Report){ .results = analysis->results,
		             .title = analysis->study->name,
		             .notes = (const char *const *)analysis->notes,
		             .plan = cJSON_GetStringValue(json_at(analysis->study->simulation, "plan.sentences.0")),
		             .item_link = item_link,
		             .set_methods = analysis->set_methods,
		             .pictures = pictures,
		             .is_export = true };
}

/* Once it has its results. */
static const Outputs *
analysis_files(Analysis *analysis, Db *db, GError **error)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&analysis->lock);

	if (analysis->files != NULL)
		return analysis->files;
	g_autoptr(GHashTable) pictures = pictures_read(db, analysis->study, analysis->results, NULL, error);
	Report report = report_of(analysis, pictures, NULL);

	return analysis->files = pictures != NULL ? report_files(&report) : NULL;
}

/* All that is read of a study, as of one moment. The analysis runs later, so that it holds no snapshot open.
 */
typedef struct {
	Outputs *data;
	Analysis *analysis; /* NULL if only a data file is wanted */
} Export;

static void
export_clear(Export *export)
{
	g_clear_pointer(&export->data, outputs_free);
	g_clear_pointer(&export->analysis, analysis_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, export_clear)

/* Reads what the file `only` needs or, given NULL, what all files need. */
static bool
export_read(Export *export, Db *db, const Study *study, const char *only, GError **error)
{
	g_autoptr(Transaction) snapshot = db_begin_snapshot(db, error);
	int64_t progress = 0;
	g_autoptr(Study) current = snapshot != NULL ? study_with_progress(db, study->id, &progress, error) : NULL;

	if (current == NULL || (export->data = export_data_read(db, current, only, error)) == NULL)
		return false;
	if (only != NULL && outputs_find(export->data, only) != NULL)
		return true;
	export->analysis = cache_find(current, progress);
	if (export->analysis == NULL && (export->analysis = analysis_read(db, current, progress, error)) != NULL)
		cache_store(export->analysis);
	return export->analysis != NULL;
}

void
export_page_clear(ExportPage *page)
{
	if (page->body != NULL)
		g_string_free(page->body, true);
	g_clear_error(&page->refusal);
	g_strfreev(page->data_files);
	g_strfreev(page->result_files);
}

bool
export_page(Db *db, const Study *study, const char *address, ExportPage *page, GError **error)
{
	g_auto(Export) export = { 0 };

	if (!export_read(&export, db, study, "report.html", error))
		return false;
	g_assert(export.analysis != NULL); /* the report is no data file */
	page->data_files = outputs_names(export.data);

	const Results *results = analysis_results(export.analysis, &page->refusal);
	if (results == NULL)
		return true;

	g_autofree char *item_link = g_strconcat(address, "/items/", NULL),
	                *file_link = g_strconcat(address, "/files/", NULL);
	g_autoptr(GHashTable) pictures = pictures_read(db, study, results, file_link, error);
	Report report = report_of(export.analysis, pictures, item_link);

	page->body = pictures != NULL ? report_body(&report, &page->result_files) : NULL;
	return page->body != NULL;
}

GBytes *
export_file(Db *db, const Study *study, const char *name, GError **error)
{
	g_auto(Export) export = { 0 };
	if (!export_read(&export, db, study, name, error) ||
	    (export.analysis != NULL && analysis_results(export.analysis, error) == NULL))
		return NULL;

	const Outputs *files = export.analysis != NULL ? analysis_files(export.analysis, db, error) : export.data;
	if (files == NULL)
		return NULL;

	GBytes *content = outputs_find(files, name);
	if (content == NULL) {
		error_set(error, ERROR_NOT_FOUND, "The export of \"%s\" has no file \"%s\".", study->name, name);
		return NULL;
	}
	return activity_log_add(db, study->id, error, "exported %s", name) ? g_bytes_ref(content) : NULL;
}

static bool
add_to_zip(Zip *zip, const Outputs *outputs, GError **error)
{
	for (guint i = 0; i < outputs->files->len; i++) {
		const OutputFile *file = outputs->files->pdata[i];

		if (!zip_add(zip, file->name, file->content, true, error))
			return false;
	}
	return true;
}

static bool
add_results_to_zip(Zip *zip, Analysis *analysis, Db *db, GError **error)
{
	g_autoptr(GError) reason = NULL;

	if (analysis_results(analysis, &reason) != NULL) {
		const Outputs *files = analysis_files(analysis, db, error);

		return files != NULL && add_to_zip(zip, files, error);
	}

	g_autoptr(GBytes) note = g_bytes_new(reason->message, strlen(reason->message));
	return zip_add(zip, NO_ANALYSIS_FILE, note, true, error);
}

bool
export_zip(Db *db, const Study *study, int fd, GError **error)
{
	g_auto(Export) export = { 0 };
	g_autoptr(Zip) zip = export_read(&export, db, study, NULL, error) ? zip_new(fd, error) : NULL;

	return zip != NULL && add_to_zip(zip, export.data, error) &&
	       add_results_to_zip(zip, export.analysis, db, error) && zip_finish(zip, error) &&
	       activity_log_add(db, study->id, error, "exported everything as a zip");
}

bool
export_folder(Db *db, const Study *study, const char *folder, GError **error)
{
	g_auto(Export) export = { 0 };

	/* The data first: a study past the limits of the analysis must still export its ratings. */
	if (!export_read(&export, db, study, NULL, error) || !outputs_write(export.data, folder, error) ||
	    !activity_log_add(db, study->id, error, "exported everything to a folder"))
		return false;

	const Outputs *files =
	    analysis_results(export.analysis, error) != NULL ? analysis_files(export.analysis, db, error) : NULL;
	if (files != NULL && outputs_write(files, folder, error))
		return true;
	g_prefix_error(error, "The ratings are in %s, but their analysis is not: ", folder);
	return false;
}
