#include "lab/suites/graph/graph_file.h"

#include "base/suggest.h"
#include "base/table/table.h"
#include "base/text.h"

#define ENDING ".csv"
#define MOST_SUGGESTIONS 20

typedef struct {
	GraphFile *file;
	GHashTable *indices; /* by the event's name */
	Problems *problems;
} Reader;

void
graph_file_free(GraphFile *file)
{
	for (guint i = 0; file->inner_paths != NULL && i < file->graph->events->len; i++)
		g_free(file->inner_paths[i]);
	g_free(file->inner_paths);
	event_graph_free(file->graph);
	g_free(file);
}

static bool
names_a_file(const char *name)
{
	size_t length = strlen(name);

	return length > strlen(ENDING) && g_ascii_strcasecmp(name + length - strlen(ENDING), ENDING) == 0;
}

static guint
find_event(const Reader *reader, const char *name)
{
	void *index = NULL;

	return g_hash_table_lookup_extended(reader->indices, name, NULL, &index) ? GPOINTER_TO_UINT(index)
	                                                                         : NO_EVENT;
}

static guint
find_or_add_event(Reader *reader, const char *name)
{
	guint index = find_event(reader, name);

	if (index == NO_EVENT) {
		index = event_graph_add(reader->file->graph, name);
		g_hash_table_insert(reader->indices, (char *)event_at(reader->file->graph, index)->name,
		                    GUINT_TO_POINTER(index));
	}
	return index;
}

static const char *
problem_of_arc(const char *from, const char *to)
{
	if (*from == '\0' || *to == '\0')
		return "an arc needs an event in \"from\" and one in \"to\". Write [ for the start and ] for the finish.";
	if (g_str_equal(from, "]"))
		return "nothing can follow ], which marks the finish.";
	return g_str_equal(to, "[") ? "[ marks the start, so it can follow nothing." : NULL;
}

static bool
read_arcs(Reader *reader, const char *path, GError **error)
{
	EventGraph *graph = reader->file->graph;
	g_autoptr(Table) table =
	    table_load(path, (const char *[]){ "from", "to", NULL }, reader->problems, error);

	if (table == NULL)
		return false;
	if (table->rows > GRAPH_MOST_ARCS)
		return error_set(error, ERROR_TOO_LARGE, "%s has more arcs than the limit of %d.", path,
		                 GRAPH_MOST_ARCS);

	int from_column = table_require(table, "from", reader->problems);
	int to_column = table_require(table, "to", reader->problems);
	for (guint row = 0; row < table->rows && from_column != NO_COLUMN && to_column != NO_COLUMN; row++) {
		const char *from = table_cell(table, row, from_column), *to = table_cell(table, row, to_column);
		const char *problem = problem_of_arc(from, to);

		if (problem != NULL) {
			table_problem(table, row, reader->problems, "%s", problem);
		} else {
			guint origin = find_or_add_event(reader, from);

			event_graph_link(graph, origin, find_or_add_event(reader, to));
		}
	}
	if (reader->problems->count == 0 && event_at(graph, EVENT_START)->followers->len == 0)
		problems_add(reader->problems, path, 0,
		             "there is no start. For each event that may come first, add an arc to it from [.");
	g_ptr_array_add(graph->files, g_strdup(path));
	return problems_check(reader->problems, error);
}

static void
report_unknown_event(Reader *reader, const Table *table, guint row, const char *name)
{
	g_autofree char **names = reader->problems->count < MOST_SUGGESTIONS
	                              ? (char **)g_hash_table_get_keys_as_array(reader->indices, NULL)
	                              : g_new0(char *, 1);
	g_autofree char *suggestion = suggest_sentence(name, (const char *const *)names);

	table_problem(table, row, reader->problems, "the graph has no event \"%s\".%s", name, suggestion);
}

/* Returns what is wrong with it, or NULL. */
static const char *
add_request(EventGraph *graph, Event *event, EventRequest request)
{
	static const char *const METHODS[] = { "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", NULL };
	g_autofree char *method = g_ascii_strup(*request.method != '\0' ? request.method
	                                        : *request.body != '\0' ? "POST"
	                                                                : "GET",
	                                        -1);

	if (*request.url == '\0')
		return "a request needs a url, such as /index.php?page=2.";
	if (!g_strv_contains(METHODS, method))
		return "the method is none of GET, POST, PUT, PATCH, DELETE, HEAD and OPTIONS.";
	if (*request.body != '\0' && (g_str_equal(method, "GET") || g_str_equal(method, "HEAD")))
		return "this method sends no body. Use POST, or put the fields into the url.";
	if (event->requests == NULL)
		event->requests = g_array_new(false, false, sizeof(EventRequest));
	request = (EventRequest){ g_string_chunk_insert_const(graph->texts, method),
		                      g_string_chunk_insert(graph->texts, request.url),
		                      g_string_chunk_insert(graph->texts, request.body) };
	g_array_append_val(event->requests, request);
	return NULL;
}

enum {
	COLUMN_EVENT,
	COLUMN_GRAPH,
	COLUMN_METHOD,
	COLUMN_URL,
	COLUMN_BODY,
	COLUMNS
};

static void
read_event(Reader *reader, const Table *table, guint row, const int *columns)
{
	GraphFile *file = reader->file;
	const char *name = table_cell(table, row, columns[COLUMN_EVENT]);
	const char *inner = table_value(table, row, columns[COLUMN_GRAPH]);
	EventRequest request = { table_value(table, row, columns[COLUMN_METHOD]),
		                     table_value(table, row, columns[COLUMN_URL]),
		                     table_value(table, row, columns[COLUMN_BODY]) };
	guint index = find_event(reader, name);
	const char *problem = NULL;

	if (index == NO_EVENT || index < FIRST_EVENT) {
		report_unknown_event(reader, table, row, name);
		return;
	}
	if (*inner != '\0' && file->inner_paths[index] != NULL)
		problem = "this event already names a graph.";
	else if (*inner != '\0')
		file->inner_paths[index] = text_path_beside(table->name, inner);
	if (problem == NULL && (*request.method != '\0' || *request.url != '\0' || *request.body != '\0'))
		problem = add_request(file->graph, event_at(file->graph, index), request);
	if (file->inner_paths[index] != NULL && event_at(file->graph, index)->requests != NULL)
		problem = "an event that names a graph has no requests of its own. Give them to that graph's events.";
	if (problem != NULL)
		table_problem(table, row, reader->problems, "%s", problem);
}

static bool
read_events(Reader *reader, const char *path, GError **error)
{
	static const char *const NAMES[COLUMNS + 1] = { "event", "graph", "method", "url", "body" };
	g_autoptr(Table) table = table_load(path, NAMES, reader->problems, error);
	int columns[COLUMNS];

	if (table == NULL)
		return false;
	for (int i = 0; i < COLUMNS; i++)
		columns[i] = table_column(table, NAMES[i]);
	if (columns[COLUMN_GRAPH] == NO_COLUMN)
		table_require(table, "url", reader->problems);
	if (table_require(table, "event", reader->problems) != NO_COLUMN) {
		for (guint row = 0; row < table->rows; row++)
			read_event(reader, table, row, columns);
	}
	g_ptr_array_add(reader->file->graph->files, g_strdup(path));
	return problems_check(reader->problems, error);
}

/* NULL if there is no such file. */
static char *
usual_events_path(const char *path)
{
	int stem = strlen(path) - (names_a_file(path) ? strlen(ENDING) : 0);
	g_autofree char *usual = g_strdup_printf("%.*s-events" ENDING, stem, path);

	return g_file_test(usual, G_FILE_TEST_EXISTS) ? g_steal_pointer(&usual) : NULL;
}

GraphFile *
graph_file_read(const char *path, const char *events_path, GError **error)
{
	g_autoptr(GraphFile) file = g_memdup2(&(GraphFile){ event_graph_new() }, sizeof(GraphFile));
	g_autoptr(GHashTable) indices = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(Problems) problems = problems_new();
	g_autofree char *described = events_path != NULL ? g_strdup(events_path) : usual_events_path(path);
	Reader reader = { file, indices, problems };

	g_hash_table_insert(indices, "[", GUINT_TO_POINTER(EVENT_START));
	g_hash_table_insert(indices, "]", GUINT_TO_POINTER(EVENT_FINISH));
	if (!read_arcs(&reader, path, error))
		return NULL;
	file->inner_paths = g_new0(char *, file->graph->events->len);
	if (described != NULL && !read_events(&reader, described, error))
		return NULL;
	for (guint i = FIRST_EVENT; i < file->graph->events->len; i++) {
		const Event *event = event_at(file->graph, i);

		if (file->inner_paths[i] == NULL && event->requests == NULL && names_a_file(event->name))
			file->inner_paths[i] = text_path_beside(path, event->name);
	}
	return g_steal_pointer(&file);
}
