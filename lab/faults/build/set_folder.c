#include "lab/faults/build/set_folder.h"

#include "base/fault_set/fault_set.h"
#include "base/folder.h"
#include "base/json_path.h"
#include "base/table/csv.h"
#include "base/table/table.h"
#include "lab/faults/capture/item_capture.h"
#include "lab/faults/subject/mirror.h"

static const char *const COLUMNS[] = { "item",        "scenario", "current",  "next",      "origin",
	                                   "application", "family",   "expected", "next_html", "expected_html",
	                                   "operator",    "source",   NULL };

static const struct {
	const char *column, *file, *folder;
} FILES[] = {
	{ "current", CURRENT_PNG, "images" },         { "next", "next.png", "images" },
	{ "expected", "expected.png", "images" },     { "next_html", "next.html", "html" },
	{ "expected_html", "expected.html", "html" },
};

struct SetFolder {
	char *path;
	GPtrArray *columns;
	cJSON *rows; /* an object for each item, with a text for each column that it fills */
};

static void
add_column(SetFolder *set, const char *name)
{
	if (*name != '\0' && !g_ptr_array_find_with_equal_func(set->columns, name, g_str_equal, NULL))
		g_ptr_array_add(set->columns, g_strdup(name));
}

static bool
read_rows(SetFolder *set, const char *file, GError **error)
{
	g_autoptr(Problems) problems = problems_new();
	g_autoptr(Table) table = table_load(file, COLUMNS, problems, error);
	if (table == NULL)
		return false;

	table_require(table, "item", problems);
	for (guint column = 0; column < table->columns; column++)
		add_column(set, table->names[column]);
	for (guint row = 0; row < table->rows; row++) {
		cJSON *cells = json_append_object(set->rows);

		for (guint column = 0; column < table->columns; column++)
			cJSON_AddStringToObject(cells, table->names[column], table_cell(table, row, column));
	}
	return problems_check(problems, error);
}

SetFolder *
set_folder_open(const char *path, GError **error)
{
	g_autoptr(SetFolder) set = g_new(SetFolder, 1);
	g_autofree char *file = g_build_filename(path, SET_ITEMS_FILE, NULL);

	*set = (SetFolder){ g_strdup(path), g_ptr_array_new_with_free_func(g_free), cJSON_CreateArray() };
	if (g_file_test(file, G_FILE_TEST_EXISTS) && !read_rows(set, file, error))
		return NULL;
	for (const char *const *name = COLUMNS; *name != NULL; name++)
		add_column(set, *name);
	return g_steal_pointer(&set);
}

void
set_folder_free(SetFolder *set)
{
	g_free(set->path);
	g_ptr_array_unref(set->columns);
	cJSON_Delete(set->rows);
	g_free(set);
}

bool
set_folder_has(const SetFolder *set, const char *name)
{
	return json_find(set->rows, "item", name) != NULL;
}

guint
set_folder_count(const SetFolder *set)
{
	return cJSON_GetArraySize(set->rows);
}

static char *
path_in_set(const char *name, size_t role)
{
	return g_strdup_printf("%s/%s-%s", FILES[role].folder, name, FILES[role].file);
}

static bool
copy_files(const SetFolder *set, const NewItem *item, cJSON *row, GError **error)
{
	for (size_t role = 0; role < G_N_ELEMENTS(FILES); role++) {
		g_autofree char *name = path_in_set(item->name, role);
		g_autofree char *from = g_build_filename(item->folder, FILES[role].file, NULL);
		g_autofree char *to = g_build_filename(set->path, name, NULL);

		if (!folder_mirror(from, to, error))
			return false;
		json_set_text(row, FILES[role].column, g_file_test(to, G_FILE_TEST_EXISTS) ? name : "");
	}
	return true;
}

bool
set_folder_add(SetFolder *set, const NewItem *item, GError **error)
{
	/* Items of one step share their first page, and a control shows what a fault's next page should be. */
	g_autofree char *family = g_strdup_printf("%s %s %u", item->application, item->session, item->step);
	g_autofree char *draft_path = g_build_filename(item->folder, SCENARIO_TXT, NULL);
	g_autofree char *draft = NULL;
	cJSON *row = json_find(set->rows, "item", item->name);

	if (row != NULL && g_str_equal(json_text_at(row, "family"), family))
		return copy_files(set, item, row, error);
	if (!g_file_get_contents(draft_path, &draft, NULL, error))
		return false;
	row = row ?: json_append_object(set->rows);
	json_set_text(row, "item", item->name);
	json_set_text(row, "scenario", item->scenario ?: draft);
	json_set_text(row, "origin", origin_name(item->origin));
	json_set_text(row, "application", item->application);
	json_set_text(row, "family", family);
	json_set_text(row, "operator", item->kind ?: "");
	json_set_text(row, "source", item->source ?: "");
	return copy_files(set, item, row, error);
}

void
set_folder_remove(SetFolder *set, const char *name)
{
	cJSON *row = json_find(set->rows, "item", name);

	for (size_t role = 0; row != NULL && role < G_N_ELEMENTS(FILES); role++) {
		g_autofree char *inner = path_in_set(name, role);
		g_autofree char *path = g_build_filename(set->path, inner, NULL);

		unlink(path);
	}
	cJSON_Delete(cJSON_DetachItemViaPointer(set->rows, row));
}

bool
set_folder_save(const SetFolder *set, GError **error)
{
	GString *csv = g_string_new(NULL);

	for (guint i = 0; i < set->columns->len; i++)
		csv_add_text(csv, set->columns->pdata[i]);
	csv_end_row(csv);
	for (const cJSON *row = set->rows->child; row != NULL; row = row->next) {
		for (guint i = 0; i < set->columns->len; i++)
			csv_add_text(csv, json_text(row, set->columns->pdata[i]));
		csv_end_row(csv);
	}
	return folder_write_csv(set->path, SET_ITEMS_FILE, csv, error);
}
