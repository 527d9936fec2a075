#include "base/json.h"

#include "base/text.h"

double
json_number(const cJSON *object, const char *name)
{
	return cJSON_GetNumberValue(json_get(object, name));
}

bool
json_is_true(const cJSON *object, const char *name)
{
	return cJSON_IsTrue(json_get(object, name));
}

cJSON *
json_parse(const char *text, guint *line)
{
	const char *end = text;
	cJSON *json = cJSON_ParseWithOpts(text, &end, true);

	*line = json == NULL ? text_line_at(text, end) : 0;
	return json;
}

cJSON *
json_from_text(const char *text)
{
	return text != NULL ? cJSON_CreateString(text) : cJSON_CreateNull();
}

cJSON *
json_from_texts(const char *const *texts)
{
	cJSON *array = cJSON_CreateArray();

	for (; texts != NULL && *texts != NULL; texts++)
		json_append_text(array, *texts);
	return array;
}

void
json_append_text(cJSON *array, const char *text)
{
	cJSON_AddItemToArray(array, cJSON_CreateString(text));
}

cJSON *
json_append_object(cJSON *array)
{
	cJSON *object = cJSON_CreateObject();

	cJSON_AddItemToArray(array, object);
	return object;
}

GBytes *
json_to_bytes(const cJSON *json)
{
	g_autofree char *printed = cJSON_Print(json);

	return g_string_free_to_bytes(g_string_append_c(g_string_new(printed), '\n'));
}
