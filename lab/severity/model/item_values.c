#include "lab/severity/model/item_values.h"

#include "base/json_path.h"
#include "base/render/number_format.h"
#include "base/text.h"

#include <math.h>

#define MOST_VALUES 5000000
#define MOST_COLUMNS 1000
#define MOST_MAGNITUDE 1e100

ItemValues *
item_values_new(void)
{
	ItemValues *values = g_new(ItemValues, 1);

	*values = (ItemValues){ g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete),
		                    g_hash_table_new(g_str_hash, g_str_equal) };
	return values;
}

void
item_values_free(ItemValues *values)
{
	g_hash_table_unref(values->by_name);
	g_ptr_array_unref(values->items);
	g_free(values);
}

cJSON *
item_values_get(ItemValues *values, const char *name)
{
	cJSON *item = g_hash_table_lookup(values->by_name, name);

	if (item == NULL) {
		item = cJSON_CreateObject();
		g_ptr_array_add(values->items, item);
		g_hash_table_insert(values->by_name, cJSON_AddStringToObject(item, "item", name)->valuestring, item);
	}
	return item;
}

bool
item_column_is_label(const char *name)
{
	static const char *const LABELS[] = {
		"item",    "fault",     "origin",    "application", "block",         "family",   "scenario",
		"current", "next",      "expected",  "next_html",   "expected_html", "operator", "file",
		"line",    "session",   "step",      "source",      "ratings",       "skips",    "mean",
		"retired", "simulated", "relatives", NULL
	};

	return g_strv_contains(LABELS, name);
}

char *
item_value_word(const cJSON *value)
{
	return cJSON_IsNumber(value)   ? number_format(value->valuedouble, FORMAT_PLAIN)
	       : cJSON_IsString(value) ? text_fold(value->valuestring)
	                               : NULL;
}

/* A name stays as it is written, even if it looks like a number. */
static cJSON *
read_value(const Table *table, guint row, int column, Problems *problems)
{
	bool is_application = g_str_equal(table->names[column], "application");
	const char *cell = (is_application ? table_label : table_value)(table, row, column);
	double number;

	if (*cell == '\0')
		return NULL;
	if (item_column_is_label(table->names[column]) || !table_number(table, row, column, &number, NULL))
		return cJSON_CreateString(cell);
	if (fabs(number) > MOST_MAGNITUDE)
		table_problem(table, row, problems, "%g in the column \"%s\" is past the limit of %g.", number,
		              table->headings[column], MOST_MAGNITUDE);
	return isnan(number) ? NULL : cJSON_CreateNumber(number);
}

void
item_values_add_table(ItemValues *values, const Table *table, const char *const *only, Problems *problems)
{
	int item_column = table_require(table, "item", problems);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree bool *is_taken = g_new0(bool, table->columns);

	if (table->columns > MOST_COLUMNS ||
	    (only == NULL && (guint64)table->rows * table->columns > MOST_VALUES)) {
		problems_add(problems, table->name, 0, "a table of items may have %d columns and %d cells.",
		             MOST_COLUMNS, MOST_VALUES);
		return;
	}
	for (int column = 0; column < (int)table->columns; column++)
		is_taken[column] = column != item_column && *table->names[column] != '\0' &&
		                   (only == NULL || table_name_is_among(table->names[column], only));
	for (guint row = 0; item_column != NO_COLUMN && row < table->rows; row++) {
		const char *name = table_cell(table, row, item_column);
		bool is_first = g_hash_table_add(seen, (char *)name);

		if (only == NULL && *name == '\0')
			table_problem(table, row, problems, "the item is missing.");
		else if (only == NULL && !is_first)
			table_problem(table, row, problems, "the item \"%s\" stands on an earlier row too.", name);
		else if (only == NULL && row + 1 == table->rows && table_is_margin(name))
			table_problem(table, row, problems, "\"%s\" seems to sum up the other rows. Remove or rename it.",
			              name);
		if (!is_first)
			continue;

		cJSON *item = item_values_get(values, name);
		for (guint column = 0; column < table->columns; column++) {
			if (is_taken[column])
				json_set(item, table->names[column], read_value(table, row, column, problems));
		}
	}
}

bool
item_values_load(ItemValues *values, const char *path, const char *const *only, GError **error)
{
	g_autoptr(Problems) problems = problems_new();
	g_autoptr(Table) table = table_load(path, (const char *[]){ "item", "origin", NULL }, problems, error);

	if (table == NULL)
		return false;
	item_values_add_table(values, table, only, problems);
	return problems_check(problems, error);
}
