#include "lab/oracles/oracle/runs.h"
#include "base/folder.h"
#include "base/table/table.h"
#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>

#define MOST_FOLDER_DEPTH 32

typedef struct {
	const char *path;
	bool is_folder;
	GHashTable *files; /* path within the folder, or "" for a lone page, to its status or "" */
} Run;

static void
run_clear(Run *run)
{
	g_clear_pointer(&run->files, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static WalkStep
add_file(const FolderEntry *entry, void *data, GError **error)
{
	Run *run = data;

	if (g_str_equal(entry->relative, RESPONSES_FILE))
		return WALK_SKIP;
	if (S_ISREG(entry->status.st_mode))
		g_hash_table_insert(run->files, g_strdup(entry->relative), g_strdup(""));

	if (entry->open_error != 0)
		error_set(error, ERROR_INVALID, "%s cannot be read: %s.", entry->path, g_strerror(entry->open_error));
	else if (S_ISDIR(entry->status.st_mode) && entry->depth > MOST_FOLDER_DEPTH)
		error_set(error, ERROR_TOO_LARGE, "%s lies deeper than the limit of %d folders.", entry->path,
		          MOST_FOLDER_DEPTH);
	else if (g_hash_table_size(run->files) > RUN_MOST_FILES)
		error_set(error, ERROR_TOO_LARGE, "%s has more than the limit of %d files.", run->path,
		          RUN_MOST_FILES);
	else
		return WALK_CONTINUE;
	return WALK_FAIL;
}

static bool
read_statuses(Run *run, GError **error)
{
	static const char *const COLUMNS[] = { "file", "status", NULL };
	g_autofree char *path = g_build_filename(run->path, RESPONSES_FILE, NULL);
	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return true;

	g_autoptr(Problems) problems = problems_new();
	g_autoptr(Table) table = table_load(path, COLUMNS, problems, error);
	if (table == NULL)
		return false;

	int file = table_require(table, "file", problems), status = table_require(table, "status", problems);
	for (guint row = 0; row < table->rows; row++)
		if (g_hash_table_contains(run->files, table_cell(table, row, file)))
			g_hash_table_insert(run->files, g_strdup(table_cell(table, row, file)),
			                    g_strdup(table_value(table, row, status)));
	return problems_check(problems, error);
}

static bool
run_open(Run *run, const char *path, GError **error)
{
	struct stat status;

	if (stat(path, &status) != 0)
		return error_set(error, ERROR_NOT_FOUND, "%s cannot be read: %s.", path, g_strerror(errno));
	*run = (Run){ path, S_ISDIR(status.st_mode),
		          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };
	if (run->is_folder)
		return folder_walk(path, WALK_FOLLOW_LINKS | WALK_SKIP_HIDDEN, add_file, run, error) &&
		       read_statuses(run, error);
	g_hash_table_insert(run->files, g_strdup(""), g_strdup(""));
	return true;
}

static int
by_path(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Gives the files of either run, sorted, and never none. */
static GList *
open_both(Run *first, const char *first_path, Run *second, const char *second_path, GError **error)
{
	if (!run_open(first, first_path, error) || !run_open(second, second_path, error))
		return NULL;
	if (first->is_folder != second->is_folder) {
		error_set(error, ERROR_USAGE, "%s is a folder and %s is not. Give pages or folders, not both.",
		          first->is_folder ? first_path : second_path, first->is_folder ? second_path : first_path);
		return NULL;
	}
	if (g_hash_table_size(first->files) == 0) {
		error_set(error, ERROR_INVALID, "%s holds no pages.", first_path);
		return NULL;
	}

	GList *files = g_hash_table_get_keys(first->files);
	g_autoptr(GList) others = g_hash_table_get_keys(second->files);
	for (GList *other = others; other != NULL; other = other->next)
		if (!g_hash_table_contains(first->files, other->data))
			files = g_list_prepend(files, other->data);
	return g_list_sort(files, by_path);
}

/* Leaves both pages NULL if the files are the same byte for byte, which saves parsing them. */
static bool
load_both(const Run *first, const Run *second, const char *file, Page **first_page, Page **second_page,
          GError **error)
{
	g_autofree char *first_path = g_build_filename(first->path, file, NULL);
	g_autofree char *second_path = g_build_filename(second->path, file, NULL);
	g_autoptr(GBytes) a = text_load(first_path, PAGE_MOST_BYTES, error);
	g_autoptr(GBytes) b = a != NULL ? text_load(second_path, PAGE_MOST_BYTES, error) : NULL;

	if (b == NULL || g_bytes_equal(a, b))
		return b != NULL;
	*first_page = page_parse(first_path, a, error);
	*second_page = *first_page != NULL ? page_parse(second_path, b, error) : NULL;
	return *second_page != NULL;
}

bool
runs_learn_mask(Mask *mask, const char *clean, const char *clean_again, GError **error)
{
	g_auto(Run) first = { 0 };
	g_auto(Run) second = { 0 };
	g_autoptr(GList) files = open_both(&first, clean, &second, clean_again, error);
	bool shares_a_file = false;

	for (GList *file = files; file != NULL; file = file->next) {
		g_autoptr(Page) a = NULL;
		g_autoptr(Page) b = NULL;

		if (!g_hash_table_contains(first.files, file->data) ||
		    !g_hash_table_contains(second.files, file->data))
			continue;
		if (!load_both(&first, &second, file->data, &a, &b, error))
			return false;
		if (a == NULL) {
			g_autofree char *path = g_build_filename(clean, file->data, NULL);

			a = page_load(path, NULL); /* may fail: equal pages are compared without parsing */
		}
		if (a != NULL)
			mask_learn(mask, a, b ?: a);
		shares_a_file = true;
	}
	if (files != NULL && !shares_a_file)
		return error_set(error, ERROR_INVALID, "%s has none of the files of %s, so it is no rerun of it.",
		                 clean_again, clean);
	return files != NULL;
}

static void
add_text_or_null(cJSON *object, const char *name, const char *text)
{
	g_autofree char *valid = text != NULL ? g_utf8_make_valid(text, -1) : NULL;

	cJSON_AddItemToObject(object, name, json_from_text(valid));
}

static bool
compare_file(const Oracle *oracle, const Mask *mask, const Run *expected, const Run *actual, const char *file,
             cJSON *different, GError **error)
{
	const char *status_before = g_hash_table_lookup(expected->files, file);
	const char *status_after = g_hash_table_lookup(actual->files, file);
	const char *missing_from = status_before == NULL ? "expected" : status_after == NULL ? "actual" : NULL;
	bool status_differs = missing_from == NULL && *status_before != '\0' && *status_after != '\0' &&
	                      !g_str_equal(status_before, status_after);
	g_autoptr(Page) before = NULL;
	g_autoptr(Page) after = NULL;

	if (missing_from == NULL && !load_both(expected, actual, file, &before, &after, error))
		return false;
	if (before != NULL) {
		mask_apply(mask, before);
		mask_apply(mask, after);
	}

	bool body_differs = before != NULL && oracle_differs(oracle, before, after);
	if (missing_from == NULL && !status_differs && !body_differs)
		return true;

	cJSON *entry = cJSON_CreateObject();
	add_text_or_null(entry, "file", expected->is_folder ? file : actual->path);
	add_text_or_null(entry, "missing_from", missing_from);
	add_text_or_null(entry, "expected_status", status_differs ? status_before : NULL);
	add_text_or_null(entry, "actual_status", status_differs ? status_after : NULL);
	cJSON_AddItemToObject(entry, "findings",
	                      body_differs ? oracle_explain(oracle, before, after) : cJSON_CreateArray());
	return cJSON_AddItemToArray(different, entry);
}

cJSON *
runs_compare(const Oracle *oracle, const Mask *mask, const char *expected, const char *actual, GError **error)
{
	g_auto(Run) first = { 0 };
	g_auto(Run) second = { 0 };
	g_autoptr(GList) files = open_both(&first, expected, &second, actual, error);
	g_autoptr(cJSON) different = cJSON_CreateArray();

	if (files == NULL)
		return NULL;
	for (GList *file = files; file != NULL; file = file->next)
		if (!compare_file(oracle, mask, &first, &second, file->data, different, error))
			return NULL;

	cJSON *result = cJSON_CreateObject();
	cJSON_AddStringToObject(result, "oracle", oracle_name(oracle));
	cJSON_AddBoolToObject(result, "same", different->child == NULL);
	cJSON_AddNumberToObject(result, "compared", g_list_length(files));
	cJSON_AddItemToObject(result, "masked_places",
	                      mask != NULL ? cJSON_CreateNumber(mask_size(mask)) : cJSON_CreateNull());
	cJSON_AddItemToObject(result, "different", g_steal_pointer(&different));
	return result;
}
