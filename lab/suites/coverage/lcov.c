#include "lab/suites/coverage/lcov.h"

#include "base/folder.h"
#include "base/text.h"

#include <stdlib.h>

#define MOST_FOLDER_DEPTH 16

typedef struct {
	GPtrArray *coverages;
	GHashTable *by_name;
	const char *default_name;
	char *name;        /* of the test that the next record belongs to */
	CoveredFile *file; /* the open record, or NULL */
} Reader;

static void
file_free(void *data)
{
	CoveredFile *file = data;

	g_array_unref(file->lines);
	g_free(file);
}

static Coverage *
coverage_new(const char *name)
{
	return g_memdup2(&(Coverage){ g_strdup(name), g_ptr_array_new_with_free_func(file_free) },
	                 sizeof(Coverage));
}

void
coverage_free(Coverage *coverage)
{
	g_free(coverage->name);
	g_ptr_array_unref(coverage->files);
	g_free(coverage);
}

static CoveredFile *
add_file(Coverage *coverage, const char *path)
{
	CoveredFile *file = g_new(CoveredFile, 1);

	*file = (CoveredFile){ g_intern_string(path), g_array_new(false, false, sizeof(LineHits)) };
	g_ptr_array_add(coverage->files, file);
	return file;
}

static int
compare_lines(const void *a, const void *b)
{
	guint first = ((const LineHits *)a)->line, second = ((const LineHits *)b)->line;

	return (first > second) - (first < second);
}

static int
compare_files(const void *a, const void *b)
{
	return strcmp((*(CoveredFile *const *)a)->path, (*(CoveredFile *const *)b)->path);
}

static void
add_up(LineHits *sum, LineHits more)
{
	if (!g_uint64_checked_add(&sum->hits, sum->hits, more.hits))
		sum->hits = G_MAXUINT64;
}

/* Records of one file mostly list the same lines. Only those that do not are appended, to be sorted later. */
static void
join_lines(GArray *lines, const GArray *more)
{
	LineHits *own = (LineHits *)lines->data;
	const LineHits *added = (const LineHits *)more->data;
	guint same = 0;

	for (; same < MIN(lines->len, more->len) && own[same].line == added[same].line; same++)
		add_up(&own[same], added[same]);
	if (same < more->len)
		g_array_append_vals(lines, added + same, more->len - same);
}

/* Sorts the lines, and adds up those that stand twice. */
static void
tidy_lines(GArray *array)
{
	LineHits *lines = (LineHits *)array->data;
	guint kept = 1;

	while (kept < array->len && lines[kept - 1].line < lines[kept].line)
		kept++;
	if (kept >= array->len)
		return;
	g_array_sort(array, compare_lines);
	kept = 1;
	for (guint i = 1; i < array->len; i++) {
		if (lines[i].line != lines[kept - 1].line)
			lines[kept++] = lines[i];
		else
			add_up(&lines[kept - 1], lines[i]);
	}
	g_array_set_size(array, kept);
}

/* Sorts the files, and joins those that stand twice. */
static void
tidy(Coverage *coverage)
{
	g_autoptr(GPtrArray) records = g_steal_pointer(&coverage->files);
	CoveredFile *file = NULL;

	coverage->files = g_ptr_array_new_with_free_func(file_free);
	g_ptr_array_sort(records, compare_files);
	for (guint i = 0; i < records->len; i++) {
		CoveredFile *record = records->pdata[i];

		if (file != NULL && file->path == record->path) {
			join_lines(file->lines, record->lines);
		} else {
			file = g_memdup2(&(CoveredFile){ record->path, g_array_ref(record->lines) }, sizeof *file);
			g_ptr_array_add(coverage->files, file);
		}
	}
	for (guint i = 0; i < coverage->files->len; i++)
		tidy_lines(((CoveredFile *)coverage->files->pdata[i])->lines);
}

Coverage *
coverage_sum(const GPtrArray *coverages)
{
	Coverage *sum = coverage_new("");
	g_autoptr(GHashTable) by_path = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < coverages->len; i++) {
		const GPtrArray *files = ((Coverage *)coverages->pdata[i])->files;

		for (guint k = 0; k < files->len; k++) {
			const CoveredFile *file = files->pdata[k];

			if (!g_hash_table_contains(by_path, file->path))
				g_hash_table_insert(by_path, (char *)file->path, add_file(sum, file->path)->lines);
			join_lines(g_hash_table_lookup(by_path, file->path), file->lines);
		}
	}
	tidy(sum);
	return sum;
}

void
coverage_make_relative(Coverage *coverage, const char *root)
{
	for (guint i = 0; i < coverage->files->len; i++) {
		CoveredFile *file = coverage->files->pdata[i];
		g_autofree char *whole = g_canonicalize_filename(file->path, root);

		if (g_str_has_prefix(whole, root) && whole[strlen(root)] == '/')
			file->path = g_intern_string(whole + strlen(root) + 1);
	}
	g_ptr_array_sort(coverage->files, compare_files);
}

const CoveredFile *
coverage_file(const Coverage *coverage, const char *path)
{
	const CoveredFile *wanted = &(CoveredFile){ .path = path };
	CoveredFile **found =
	    coverage->files->len > 0
	        ? bsearch(&wanted, coverage->files->pdata, coverage->files->len, sizeof(void *), compare_files)
	        : NULL;

	return found != NULL ? *found : NULL;
}

guint64
coverage_hits(const CoveredFile *file, guint line)
{
	guint index = 0;

	if (file == NULL || !g_array_binary_search(file->lines, &(LineHits){ line }, compare_lines, &index))
		return 0;
	return g_array_index(file->lines, LineHits, index).hits;
}

static void
open_record(Reader *reader, const char *path)
{
	const char *name = reader->name != NULL && *reader->name != '\0' ? reader->name : reader->default_name;
	Coverage *coverage = g_hash_table_lookup(reader->by_name, name);

	if (coverage == NULL) {
		coverage = coverage_new(name);
		g_ptr_array_add(reader->coverages, coverage);
		g_hash_table_insert(reader->by_name, coverage->name, coverage);
	}
	reader->file = add_file(coverage, path);
}

/* Returns what is wrong with "LINE,HITS[,CHECKSUM]", or NULL. */
static const char *
add_hits(Reader *reader, const char *text)
{
	char *comma = NULL, *end = NULL;
	guint64 line = strtoull(text, &comma, 10);
	gint64 hits = *comma == ',' ? strtoll(comma + 1, &end, 10) : 0;

	if (reader->file == NULL)
		return "DA: comes before the SF: that names its source file";
	if (comma == text || end == NULL || end == comma + 1 || (*end != '\0' && *end != ','))
		return "DA: needs a line number and a count, as in DA:12,3";
	if (line > LCOV_MOST_LINE)
		return "the line number is not between 0 and " G_STRINGIFY(LCOV_MOST_LINE);
	if (hits < 0)
		return "the count is negative. With gcc, compile threaded code with -fprofile-update=atomic";
	g_array_append_vals(reader->file->lines, &(LineHits){ line, hits }, 1);
	return NULL;
}

/* Returns what is wrong with the line, or NULL. */
static const char *
read_line(Reader *reader, char *line)
{
	size_t letters = 0;

	if (strncmp(line, "DA:", 3) == 0)
		return add_hits(reader, line + 3);
	if (g_str_has_prefix(line, "TN:")) {
		g_free(reader->name);
		reader->name = g_strdup(g_strchug(line + 3));
	} else if (g_str_has_prefix(line, "SF:") || g_str_has_prefix(line, "KF:")) {
		if (*g_strchug(line + 3) == '\0')
			return "SF: names no source file";
		open_record(reader, line + 3);
	} else if (g_str_equal(line, "end_of_record")) {
		reader->file = NULL;
	} else if (*line != '\0' && *line != '#') {
		while (g_ascii_isupper(line[letters]))
			letters++;
		if (letters == 0 || line[letters] != ':')
			return "this is not lcov's trace format, whose lines start with TN:, SF:, DA: and the like";
	}
	return NULL;
}

static bool
read_file(Reader *reader, const char *path, const char *name, GError **error)
{
	g_autoptr(GBytes) content = text_load(path, LCOV_MOST_BYTES, error);
	g_autoptr(GBytes) checked =
	    content != NULL ? text_check(content, "An lcov trace file is text.", error) : NULL;

	if (content != NULL && checked == NULL)
		g_prefix_error(error, "%s: ", path);
	if (checked == NULL)
		return false;

	g_autofree char *text = text_from_bytes(checked);
	g_autofree char *stem = g_utf8_make_valid(name, strrchr(name, '.') ? strrchr(name, '.') - name : -1);
	char *rest = text;
	g_clear_pointer(&reader->name, g_free);
	reader->default_name = stem;
	for (guint number = 1; rest != NULL; number++) {
		const char *problem = read_line(reader, g_strstrip(strsep(&rest, "\n")));

		if (problem != NULL)
			return error_set(error, ERROR_INVALID, "%s, line %u: %s.", path, number, problem);
	}
	if (reader->file != NULL)
		return error_set(error, ERROR_INVALID, "%s is cut short: the record of %s has no end_of_record.",
		                 path, reader->file->path);
	return true;
}

/* Adds an lcov file's relative path to the list. */
static WalkStep
add_name(const FolderEntry *entry, void *names, GError **error)
{
	g_autofree char *lower = g_ascii_strdown(entry->name, -1);
	bool is_folder = S_ISDIR(entry->status.st_mode);

	if (!is_folder && (g_str_has_suffix(lower, ".info") || g_str_has_suffix(lower, ".lcov")))
		g_ptr_array_add(names, g_strdup(entry->relative));

	if (entry->open_error != 0)
		error_set(error, ERROR_INVALID, "Error opening directory “%s”: %s.", entry->path,
		          g_strerror(entry->open_error));
	else if (is_folder && entry->depth > MOST_FOLDER_DEPTH)
		error_set(error, ERROR_TOO_LARGE, "%s lies more than %d folders deep.", entry->path,
		          MOST_FOLDER_DEPTH);
	else
		return WALK_CONTINUE;
	return WALK_FAIL;
}

static bool
read_folder(Reader *reader, const char *folder, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	if (!folder_walk(folder, WALK_FOLLOW_LINKS | WALK_SKIP_HIDDEN, add_name, names, error))
		return false;
	if (names->len == 0)
		return error_set(error, ERROR_NOT_FOUND, "%s holds no file that ends in .info or .lcov.", folder);
	g_ptr_array_sort(names, compare_texts);
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);

		if (!read_file(reader, path, names->pdata[i], error))
			return false;
	}
	return true;
}

GPtrArray *
lcov_read(const char *path, GError **error)
{
	g_autoptr(GPtrArray) coverages = g_ptr_array_new_with_free_func((GDestroyNotify)coverage_free);
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree char *name = g_path_get_basename(path);
	Reader reader = { .coverages = coverages, .by_name = by_name };
	bool is_read = g_file_test(path, G_FILE_TEST_IS_DIR) ? read_folder(&reader, path, error)
	                                                     : read_file(&reader, path, name, error);

	g_free(reader.name);
	if (is_read && coverages->len == 0)
		is_read = error_set(error, ERROR_INVALID, "%s holds no coverage: no line starts with SF:.", path);
	for (guint i = 0; is_read && i < coverages->len; i++)
		tidy(coverages->pdata[i]);
	return is_read ? g_steal_pointer(&coverages) : NULL;
}
