#include "base/json_path.h"

#include <stdlib.h>

/* The value at the path, or the first null on the way to it. `parent` gets the object that holds it. */
static cJSON *
walk(const cJSON *root, const char *path, const cJSON **parent)
{
	g_auto(GStrv) steps = g_strsplit(path, ".", -1);
	cJSON *value = (cJSON *)root;

	for (char **step = steps; *step != NULL && value != NULL && !cJSON_IsNull(value); step++) {
		*parent = value;
		value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, strtol(*step, NULL, 10))
		                             : json_get(value, *step);
	}
	return value;
}

cJSON *
json_at(const cJSON *root, const char *path)
{
	const cJSON *parent = NULL;
	cJSON *value = walk(root, path, &parent);

	return cJSON_IsNull(value) ? NULL : value;
}

double
json_number_at(const cJSON *root, const char *path)
{
	return cJSON_GetNumberValue(json_at(root, path));
}

const char *
json_text_at(const cJSON *root, const char *path)
{
	const char *text = cJSON_GetStringValue(json_at(root, path));

	return text != NULL ? text : "";
}

const char *
json_reason_at(const cJSON *root, const char *path)
{
	const cJSON *parent = NULL;
	const cJSON *value = walk(root, path, &parent);

	if (!cJSON_IsNull(value) || value->string == NULL)
		return NULL;

	g_autofree char *name = g_strconcat(value->string, "_reason", NULL);
	return json_text(parent, name);
}

cJSON *
json_find(const cJSON *list, const char *name, const char *text)
{
	cJSON *element;

	cJSON_ArrayForEach(element, list) {
		if (g_strcmp0(json_text(element, name), text) == 0)
			return element;
	}
	return NULL;
}

void
json_set(cJSON *object, const char *name, cJSON *value)
{
	cJSON_DeleteItemFromObjectCaseSensitive(object, name);
	cJSON_AddItemToObject(object, name, value != NULL ? value : cJSON_CreateNull());
}

void
json_set_text(cJSON *object, const char *name, const char *text)
{
	json_set(object, name, text != NULL ? cJSON_CreateString(text) : NULL);
}

cJSON *
json_append_copy(cJSON *list, const cJSON *object)
{
	cJSON *copy = object != NULL ? cJSON_Duplicate(object, true) : cJSON_CreateObject();

	cJSON_AddItemToArray(list, copy);
	return copy;
}

void
json_increase(cJSON *object, const char *name, double amount)
{
	cJSON *sum = json_get(object, name) ?: cJSON_AddNumberToObject(object, name, 0);

	cJSON_SetNumberHelper(sum, sum->valuedouble + amount);
}
