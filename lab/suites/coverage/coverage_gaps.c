#include "lab/suites/coverage/coverage_gaps.h"

#include "base/json_path.h"
#include "lab/suites/coverage/roots.h"

typedef struct {
	guint lines, tested, used, only_used, only_tested;
	double hits, untested_hits; /* in use */
} Counts;

/* One source file, on either side or both. */
typedef struct {
	char *name;
	const CoveredFile *tests, *use;
	Counts counts;
	guint runs;    /* that execute a line that no test does */
	guint64 times; /* that the busiest such line ran */
	bool differs;  /* the sides disagree on which lines are code */
	GString *only_used, *only_tested;
} Source;

/* Lines of code in a row, such as "12-18", whatever comments lie between them. */
typedef struct {
	GString *text;
	guint first, last; /* of the open stretch */
	bool is_open;
} LineRanges;

static void
source_free(void *data)
{
	Source *source = data;

	g_free(source->name);
	g_string_free(source->only_used, true);
	g_string_free(source->only_tested, true);
	g_free(source);
}

static void
note_line(LineRanges *ranges, guint line, bool belongs)
{
	if (belongs) {
		ranges->first = ranges->is_open ? ranges->first : line;
		ranges->last = line;
	} else if (ranges->is_open) {
		g_string_append_printf(ranges->text, "%s%u", ranges->text->len > 0 ? ", " : "", ranges->first);
		if (ranges->last > ranges->first)
			g_string_append_printf(ranges->text, "-%u", ranges->last);
	}
	ranges->is_open = belongs;
}

static LineHits
line_at(const CoveredFile *file, guint index)
{
	return file != NULL && index < file->lines->len ? g_array_index(file->lines, LineHits, index)
	                                                : (LineHits){ G_MAXUINT };
}

static void
count_line(Counts *counts, guint64 test_hits, guint64 use_hits)
{
	counts->lines++;
	counts->tested += test_hits > 0;
	counts->used += use_hits > 0;
	counts->only_used += use_hits > 0 && test_hits == 0;
	counts->only_tested += use_hits == 0 && test_hits > 0;
	counts->hits += use_hits;
	counts->untested_hits += test_hits == 0 ? use_hits : 0;
}

static void
compare_lines(Source *source, Counts *totals)
{
	LineRanges only_used = { source->only_used }, only_tested = { source->only_tested };
	bool lists_idle_lines[2] = { false, false }, lacks_lines = false;

	for (guint i = 0, k = 0;;) {
		LineHits tested = line_at(source->tests, i), used = line_at(source->use, k);
		guint line = MIN(tested.line, used.line);
		guint64 test_hits = tested.line == line ? tested.hits : 0,
		        use_hits = used.line == line ? used.hits : 0;

		note_line(&only_used, line, use_hits > 0 && test_hits == 0);
		note_line(&only_tested, line, use_hits == 0 && test_hits > 0);
		if (line == G_MAXUINT)
			break;
		count_line(&source->counts, test_hits, use_hits);
		count_line(totals, test_hits, use_hits);
		source->times = MAX(source->times, test_hits == 0 ? use_hits : 0);
		lists_idle_lines[0] |= tested.line == line && test_hits == 0;
		lists_idle_lines[1] |= used.line == line && use_hits == 0;
		lacks_lines |= tested.line != used.line;
		i += tested.line == line;
		k += used.line == line;
	}
	/* Some tools list only the lines that ran, and then a missing line says nothing. */
	source->differs = lacks_lines && lists_idle_lines[0] && lists_idle_lines[1];
}

/* Pairs the files of the two sides. `by_use_path` gets each source under its interned path in use. */
static GPtrArray *
pair_files(const Coverage *tests, const Coverage *use, const Roots *roots, GHashTable *by_use_path)
{
	GPtrArray *sources = g_ptr_array_new_with_free_func(source_free);
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < tests->files->len + use->files->len; i++) {
		bool is_use = i >= tests->files->len;
		const CoveredFile *file = is_use ? use->files->pdata[i - tests->files->len] : tests->files->pdata[i];
		g_autofree char *name = roots_strip(is_use ? roots->use : roots->tests, file->path);
		Source *source = is_use ? g_hash_table_lookup(by_name, name) : NULL;

		if (source == NULL || source->use != NULL) {
			source = g_new(Source, 1);
			*source = (Source){ g_steal_pointer(&name), .only_used = g_string_new(NULL),
				                .only_tested = g_string_new(NULL) };
			g_ptr_array_add(sources, source);
			g_hash_table_insert(by_name, source->name, source);
		}
		*(is_use ? &source->use : &source->tests) = file;
		if (is_use)
			g_hash_table_insert(by_use_path, (char *)file->path, source);
	}
	return sources;
}

/* Returns how many runs execute any line that no test does. */
static guint
count_runs(const GPtrArray *runs, GHashTable *by_use_path)
{
	guint beyond_tests = 0;

	for (guint run = 0; run < runs->len; run++) {
		const GPtrArray *files = ((Coverage *)runs->pdata[run])->files;
		bool goes_beyond = false;

		for (guint i = 0; i < files->len; i++) {
			const CoveredFile *file = files->pdata[i];
			Source *source = g_hash_table_lookup(by_use_path, file->path);
			bool reaches = false;

			for (guint k = 0; k < file->lines->len && source->counts.only_used > 0 && !reaches; k++)
				reaches =
				    line_at(file, k).hits > 0 && coverage_hits(source->tests, line_at(file, k).line) == 0;
			source->runs += reaches;
			goes_beyond |= reaches;
		}
		beyond_tests += goes_beyond;
	}
	return beyond_tests;
}

static int
compare_sources(const void *left, const void *right)
{
	const Source *a = *(Source *const *)left, *b = *(Source *const *)right;
	const guint64 keys[][2] = { { a->runs, b->runs },
		                        { a->times, b->times },
		                        { a->counts.only_used, b->counts.only_used },
		                        { a->counts.only_tested, b->counts.only_tested } };

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		if (keys[i][0] != keys[i][1])
			return keys[i][0] > keys[i][1] ? -1 : 1;
	}
	return strcmp(a->name, b->name);
}

static void
add_share(cJSON *json, const char *name, double part, double whole)
{
	json_set(json, name, whole > 0 ? cJSON_CreateNumber(part / whole) : NULL);
}

static void
add_counts(cJSON *json, Counts counts)
{
	cJSON_AddNumberToObject(json, "lines", counts.lines);
	cJSON_AddNumberToObject(json, "tested", counts.tested);
	cJSON_AddNumberToObject(json, "used", counts.used);
	cJSON_AddNumberToObject(json, "only_used", counts.only_used);
	cJSON_AddNumberToObject(json, "only_tested", counts.only_tested);
	add_share(json, "tested_share", counts.tested, counts.lines);
	add_share(json, "used_share", counts.used, counts.lines);
	add_share(json, "untested_share_of_used", counts.only_used, counts.used);
	add_share(json, "untested_share_of_hits", counts.untested_hits, counts.hits);
}

static void
add_files(cJSON *json, const GPtrArray *sources)
{
	cJSON *differing = cJSON_AddArrayToObject(json, "differing_files");
	cJSON *files = cJSON_AddArrayToObject(json, "files");

	for (guint i = 0; i < sources->len; i++) {
		const Source *source = sources->pdata[i];
		cJSON *file = json_append_object(files);

		json_set_text(file, "file", source->name);
		cJSON_AddNumberToObject(file, "runs", source->runs);
		cJSON_AddNumberToObject(file, "times", source->times);
		add_counts(file, source->counts);
		json_set_text(file, "only_used_lines", source->only_used->str);
		json_set_text(file, "only_tested_lines", source->only_tested->str);
		if (source->differs)
			json_append_text(differing, source->name);
	}
}

static Coverage *
read_sum(const char *path, GError **error)
{
	g_autoptr(GPtrArray) coverages = lcov_read(path, error);

	return coverages != NULL ? coverage_sum(coverages) : NULL;
}

cJSON *
coverage_gaps_compare(const char *tests_path, const char *use_path, GError **error)
{
	g_autoptr(Coverage) tests = read_sum(tests_path, error);
	g_autoptr(GPtrArray) runs = tests != NULL ? lcov_read(use_path, error) : NULL;

	if (runs == NULL)
		return NULL;

	g_autoptr(Coverage) use = coverage_sum(runs);
	g_auto(Roots) roots = roots_find(tests, use);
	g_autoptr(GHashTable) by_use_path = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) sources = pair_files(tests, use, &roots, by_use_path);
	Counts totals = { 0 };

	if (sources->len == tests->files->len + use->files->len) {
		error_set(
		    error, ERROR_INVALID,
		    "%s and %s have no source file in common: one has %s, and the other %s. Are they of one program?",
		    tests_path, use_path, ((CoveredFile *)tests->files->pdata[0])->path,
		    ((CoveredFile *)use->files->pdata[0])->path);
		return NULL;
	}
	for (guint i = 0; i < sources->len; i++)
		compare_lines(sources->pdata[i], &totals);

	cJSON *json = cJSON_CreateObject();
	add_counts(json, totals);
	cJSON_AddNumberToObject(json, "runs", runs->len);
	cJSON_AddNumberToObject(json, "runs_beyond_tests", count_runs(runs, by_use_path));
	json_set_text(json, "tests_root", roots.tests);
	json_set_text(json, "use_root", roots.use);
	g_ptr_array_sort(sources, compare_sources);
	add_files(json, sources);
	return json;
}
