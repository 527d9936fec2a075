#include "lab/faults/replay/record.h"

#include "base/folder.h"
#include "base/json_path.h"
#include "base/table/csv.h"
#include "lab/oracles/oracle/runs.h"
#include "lab/suites/coverage/lcov.h"

static const char *const ENDINGS[][2] = {
	{ "json", "json" }, { "svg", "svg" }, { "xml", "xml" },  { "css", "css" }, { "javascript", "js" },
	{ "csv", "csv" },   { "pdf", "pdf" }, { "jpeg", "jpg" }, { "png", "png" }, { "text/", "txt" },
};

char *
record_file_name(const Visit *visit, guint step)
{
	const Reply *reply = visit->replies->pdata[step];
	const char *ending = reply_is_page(reply) ? "html" : NULL;

	for (size_t i = 0; ending == NULL && i < G_N_ELEMENTS(ENDINGS); i++)
		ending = strcasestr(reply->type, ENDINGS[i][0]) != NULL ? ENDINGS[i][1] : NULL;
	return g_strdup_printf("%s/%03u.%s", visit->session->name, step + 1, ending ?: "bin");
}

static bool
write_replies(const Visit *visit, const char *folder, GString *table, GError **error)
{
	for (guint i = 0; i < visit->replies->len; i++) {
		const Step *step = visit->session->steps->pdata[i];
		const Reply *reply = visit->replies->pdata[i];
		g_autofree char *name = record_file_name(visit, i);

		csv_add_text(table, visit->session->name);
		csv_add_number(table, i + 1);
		csv_add_texts(table, (const char *[]){ step->method, step->target, NULL });
		csv_add_number(table, reply->status);
		csv_add_text(table, name);
		csv_end_row(table);
		if (!folder_write(folder, name, reply->body, error))
			return false;
	}
	return true;
}

/* The application may have written a record for each request, with paths into the scratch copy. */
static bool
write_coverage(App *app, const Session *session, const char *folder, GError **error)
{
	app_stop(app);
	if (!g_file_test(app->coverage, G_FILE_TEST_EXISTS))
		return error_set(error, ERROR_CONFLICT,
		                 "The application recorded no coverage of \"%s\". When $COVERAGE is not empty, the "
		                 "\"start\" command must have it add lcov records to that file.",
		                 session->name);

	g_autoptr(GPtrArray) records = lcov_read(app->coverage, error);
	if (records == NULL)
		return false;

	g_autoptr(Coverage) sum = coverage_sum(records);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autofree char *name = g_strconcat(session->name, ".info", NULL);
	g_autofree char *copy = realpath(app->copy, NULL);

	g_string_printf(text, "TN:%s\n", session->name);
	for (guint i = 0; i < sum->files->len; i++) {
		const CoveredFile *file = sum->files->pdata[i];
		g_autofree char *path = g_canonicalize_filename(file->path, copy);
		if (!g_str_has_prefix(path, copy) || path[strlen(copy)] != '/')
			continue;

		g_string_append_printf(text, "SF:%s\n", path + strlen(copy) + 1);
		for (guint j = 0; j < file->lines->len; j++) {
			const LineHits *line = &g_array_index(file->lines, LineHits, j);

			g_string_append_printf(text, "DA:%u,%" G_GUINT64_FORMAT "\n", line->line, line->hits);
		}
		g_string_append(text, "end_of_record\n");
	}
	return folder_write_text(folder, name, text->str, error);
}

static void
count(cJSON *counts, const Visit *visit)
{
	guint errors = 0;
	guint answered = 0;

	for (guint i = 0; i < visit->replies->len; i++) {
		const Reply *reply = visit->replies->pdata[i];

		errors += reply->status >= 400;
		answered += reply->status != 0;
	}
	json_increase(counts, "steps", visit->session->steps->len);
	json_increase(counts, "errors", errors);
	json_increase(counts, "unanswered", visit->session->steps->len - answered);
	json_increase(counts, "foreign", visit->session->foreign);
	json_increase(counts, "seconds", visit->seconds);
}

/* Removes an earlier replay's pages, which could be mistaken for this one's. */
static bool
clear_folder(const char *folder, GError **error)
{
	if (!folder_claim(folder, RESPONSES_FILE, error))
		return false;

	g_auto(GStrv) sessions = folder_list(folder);
	for (char **session = sessions; *session != NULL; session++) {
		g_autofree char *path = g_build_filename(folder, *session, NULL);
		g_auto(GStrv) files = folder_list(path);

		for (char **file = files; *file != NULL; file++) {
			g_autofree char *page = g_build_filename(path, *file, NULL);

			if (g_regex_match_simple("^\\d{3,}\\.[a-z]+$", *file, 0, 0))
				unlink(page);
		}
		rmdir(path);
	}
	return folder_write_text(folder, RESPONSES_FILE, "", error);
}

cJSON *
record_replay(Replay *replay, const char *folder, const char *coverage, GError **error)
{
	g_autoptr(cJSON) summary = cJSON_CreateObject();
	g_autoptr(GString) table = g_string_new(NULL);

	if (folder != NULL && !clear_folder(folder, error))
		return NULL;
	if (coverage != NULL) {
		app_stop(replay->app);
		replay->app->coverage = g_build_filename(replay->app->scratch, "coverage.info", NULL);
	}
	cJSON_AddStringToObject(summary, "subject", replay->subject->name);
	cJSON_AddStringToObject(summary, "state", STATE_NAMES[replay->mode]);
	csv_add_texts(table, (const char *[]){ "session", "step", "method", "url", "status", "file", NULL });
	csv_end_row(table);

	cJSON *rows = cJSON_AddArrayToObject(summary, "sessions");
	for (guint nth = 0; nth < replay->chosen->len; nth++) {
		g_autoptr(Visit) visit = replay_visit(replay, nth, ALL_STEPS, replay->subject->time_limit, error);
		if (visit == NULL || (folder != NULL && !write_replies(visit, folder, table, error)) ||
		    (coverage != NULL && !write_coverage(replay->app, visit->session, coverage, error)))
			return NULL;

		cJSON *row = json_append_object(rows);
		cJSON_AddStringToObject(row, "session", visit->session->name);
		count(row, visit);
		count(summary, visit);
	}
	if (folder != NULL && !folder_write_csv(folder, RESPONSES_FILE, g_steal_pointer(&table), error))
		return NULL;
	return g_steal_pointer(&summary);
}
