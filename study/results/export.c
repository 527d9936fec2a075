#include "study/results/export.h"

#include "analysis/input/ratings_table.h"
#include "analysis/input/survey_table.h"
#include "analysis/report/report.h"
#include "base/zip.h"
#include "study/activity_log.h"
#include "study/results/export_data.h"

#define NO_ANALYSIS_FILE "no-analysis.txt"

struct Export {
	Study *study;
	int64_t progress;
	Outputs *data;
	GStrv notes;

	GMutex lock; /* over what follows, which is made on first use */
	Ratings *ratings;
	Results *results;
	Outputs *files;
};

static GMutex cache_lock;
static Export *cached;

static void
export_clear(void *data)
{
	Export *export = data;

	g_clear_pointer(&export->files, outputs_free);
	g_clear_pointer(&export->results, results_free);
	g_clear_pointer(&export->ratings, ratings_free);
	g_mutex_clear(&export->lock);
	g_strfreev(export->notes);
	g_clear_pointer(&export->data, outputs_free);
	study_unref(export->study);
}

void
export_unref(Export *export)
{
	g_atomic_rc_box_release_full(export, export_clear);
}

static Export *
export_read(Db *db, Study *study, int64_t progress, GError **error)
{
	g_autoptr(Export) export = g_atomic_rc_box_new0(Export);

	g_mutex_init(&export->lock);
	export->study = study_ref(study);
	export->progress = progress;
	if ((export->data = export_data_read(db, study, error)) == NULL ||
	    (export->notes = export_notes_read(db, study, error)) == NULL)
		return NULL;
	return g_steal_pointer(&export);
}

static Export *
cache_find(const Study *study, int64_t progress)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache_lock);

	return cached != NULL && cached->study->revision == study->revision && cached->progress == progress
	           ? g_atomic_rc_box_acquire(cached)
	           : NULL;
}

static void
cache_store(Export *export)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache_lock);

	g_clear_pointer(&cached, export_unref);
	cached = g_atomic_rc_box_acquire(export);
}

Export *
export_take(Db *db, const Study *study, GError **error)
{
	g_autoptr(Transaction) snapshot = db_begin_snapshot(db, error);
	int64_t progress = 0;
	g_autoptr(Study) current = snapshot != NULL ? study_with_progress(db, study->id, &progress, error) : NULL;
	if (current == NULL)
		return NULL;

	Export *export = cache_find(current, progress);
	if (export == NULL && (export = export_read(db, current, progress, error)) != NULL)
		cache_store(export);
	return export;
}

const Outputs *
export_data(const Export *export)
{
	return export->data;
}

/* Under the export's lock. */
static bool
analyse(Export *export, Report *report, GError **error)
{
	const AnalysisSettings *settings = export->study->settings->analysis;

	if (export->ratings == NULL)
		export->ratings =
		    ratings_read("ratings.csv", outputs_find(export->data, "ratings.csv"),
		                 &(RatingsLayout){ .exclude_unfinished = settings->exclude_unfinished }, NULL, error);
	if (export->ratings != NULL && export->results == NULL) {
		g_autoptr(Survey) survey =
		    survey_read("survey.csv", outputs_find(export->data, "survey.csv"), settings->scale, NULL);

		export->ratings->simulated = export->study->simulation != NULL;
		export->results = results_new(export->ratings, survey, settings, error);
	}
	*report = (Report){ export->results, export->study->name, (const char *const *)export->notes,
		                .is_export = true };
	return export->results != NULL;
}

const Outputs *
export_results(Export *export, GError **error)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&export->lock);
	Report report;

	if (export->files == NULL && analyse(export, &report, error))
		export->files = report_files(&report);
	return export->files;
}

GString *
export_report_body(Export *export, const char *item_link, GStrv *file_names, GError **error)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&export->lock);
	Report report;

	if (!analyse(export, &report, error))
		return NULL;
	report.item_link = item_link;
	return report_body(&report, file_names);
}

GBytes *
export_file(Db *db, const Study *study, const char *name, GError **error)
{
	g_autoptr(Export) export = export_take(db, study, error);
	if (export == NULL)
		return NULL;

	const Outputs *files =
	    outputs_find(export->data, name) != NULL ? export->data : export_results(export, error);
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
add_results_to_zip(Zip *zip, Export *export, GError **error)
{
	g_autoptr(GError) reason = NULL;
	const Outputs *results = export_results(export, &reason);

	if (reason == NULL)
		return add_to_zip(zip, results, error);

	g_autoptr(GBytes) note = g_bytes_new(reason->message, strlen(reason->message));
	return zip_add(zip, NO_ANALYSIS_FILE, note, true, error);
}

bool
export_zip(Db *db, const Study *study, int fd, GError **error)
{
	g_autoptr(Export) export = export_take(db, study, error);
	g_autoptr(Zip) zip = export != NULL ? zip_new(fd, error) : NULL;

	return zip != NULL && add_to_zip(zip, export->data, error) && add_results_to_zip(zip, export, error) &&
	       zip_finish(zip, error) && activity_log_add(db, study->id, error, "exported everything as a zip");
}

bool
export_folder(Db *db, const Study *study, const char *folder, GError **error)
{
	g_autoptr(Export) export = export_take(db, study, error);

	/* The data first: a study past the limits of the analysis must still export its ratings. */
	if (export == NULL || !outputs_write(export->data, folder, error) ||
	    !activity_log_add(db, study->id, error, "exported everything to a folder"))
		return false;

	const Outputs *results = export_results(export, error);
	if (results != NULL && outputs_write(results, folder, error))
		return true;
	g_prefix_error(error, "The ratings are in %s, but their analysis is not: ", folder);
	return false;
}
