#include "base/settings/settings_table.h"

#include "base/suggest.h"

void
setting_refuse(const SettingsReader *reader, const cJSON *value, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *allowed = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	const char *noun = reader->table->noun;
	g_autofree char *given = reader->table->quotes_value ? cJSON_PrintUnformatted(value) : NULL;
	g_autofree char *subject = g_strdup_printf("%s%s%s\"%s\"", reader->prefix, noun != NULL ? noun : "",
	                                           noun != NULL ? " " : "", value->string);
	g_autofree char *requirement = g_strjoin(", not ", allowed, given, NULL);

	problems_add_requirement(reader->problems, reader->file, subject, requirement);
}

void *
settings_table_new_values(const SettingsTable *table)
{
	void *values = table->size > 0 ? g_malloc0(table->size) : cJSON_CreateObject();

	for (const Setting *row = table->rows; row->key != NULL; row++) {
		if (row->type->set_default != NULL)
			row->type->set_default(row, values);
	}
	return values;
}

void
settings_table_free_values(const SettingsTable *table, void *values)
{
	for (const Setting *row = table->rows; row->key != NULL; row++) {
		if (row->type->free != NULL)
			row->type->free(row, values);
	}
	if (table->size > 0)
		g_free(values);
	else
		cJSON_Delete(values);
}

static const Setting *
find_row(const SettingsTable *table, const char *key)
{
	for (const Setting *row = table->rows; row->key != NULL; row++) {
		if (g_str_equal(row->key, key))
			return row;
	}
	return NULL;
}

static void
read_member(const SettingsReader *reader, const cJSON *value)
{
	const Setting *row = find_row(reader->table, value->string);
	guint problems_before = reader->problems->count;

	if (row == NULL) {
		g_autofree char *message = reader->table->explain_unknown(value->string);

		problems_add(reader->problems, reader->file, 0, "%s%s", reader->prefix, message);
		return;
	}
	if (row->type->read != NULL)
		row->type->read(reader, row, value);
	if (row->after_read != NULL && reader->problems->count == problems_before)
		row->after_read(reader, row);
}

void
settings_table_read(const SettingsReader *reader, const cJSON *object)
{
	const SettingsTable *table = reader->table;
	guint problems_before = reader->problems->count;

	if (!cJSON_IsObject(object)) {
		problems_add(reader->problems, reader->file, 0, "%s%s", reader->prefix, table->not_an_object);
		return;
	}
	for (const cJSON *value = object->child; value != NULL; value = value->next) {
		if (table->refuses_repeats && json_get(object, value->string) != value)
			problems_add(reader->problems, reader->file, 0, "%s\"%s\" is given twice.", reader->prefix,
			             value->string);
		else
			read_member(reader, value);
		if (table->stops_at_first_problem && reader->problems->count > problems_before)
			return;
	}
}

cJSON *
settings_table_write(const SettingsTable *table, const void *values)
{
	cJSON *object = cJSON_CreateObject();

	for (const Setting *row = table->rows; row->key != NULL; row++) {
		if (row->type->write != NULL)
			cJSON_AddItemToObject(object, row->key, row->type->write(row, values));
	}
	return object;
}

const Setting *
settings_table_find(const SettingsTable *table, const char *path)
{
	const char *dot = strchr(path, '.');
	if (dot == NULL)
		return find_row(table, path);

	g_autofree char *key = g_strndup(path, dot - path);
	const Setting *row = find_row(table, key);
	return row != NULL && row->section != NULL ? settings_table_find(row->section, dot + 1) : NULL;
}

GStrv
settings_table_keys(const SettingsTable *table)
{
	g_autoptr(GStrvBuilder) keys = g_strv_builder_new();

	for (const Setting *row = table->rows; row->key != NULL; row++) {
		if (row->type->write != NULL)
			g_strv_builder_add(keys, row->key);
	}
	return g_strv_builder_end(keys);
}

char *
settings_table_explain_unknown(const SettingsTable *table, const char *kind, const char *key)
{
	g_auto(GStrv) keys = settings_table_keys(table);
	g_autofree char *suggestion = suggest_sentence(key, (const char *const *)keys);

	return g_strdup_printf("there is no %s \"%s\".%s", kind, key, suggestion);
}
