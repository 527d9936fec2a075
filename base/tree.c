#include "base/tree.h"

#include <stdlib.h>

/* The last value on the way: the one at the path, or a null before it. `parent` gets the object that holds
 * it. */
static cJSON *
walk(const cJSON *tree, const char *path, const cJSON **parent)
{
	g_auto(GStrv) steps = g_strsplit(path, ".", -1);
	cJSON *value = (cJSON *)tree;

	for (char **step = steps; *step != NULL && value != NULL && !cJSON_IsNull(value); step++) {
		*parent = value;
		value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, strtol(*step, NULL, 10))
		                             : json_get(value, *step);
	}
	return value;
}

cJSON *
tree_at(const cJSON *tree, const char *path)
{
	const cJSON *parent = NULL;
	cJSON *value = walk(tree, path, &parent);

	return cJSON_IsNull(value) ? NULL : value;
}

double
tree_number(const cJSON *tree, const char *path)
{
	return cJSON_GetNumberValue(tree_at(tree, path));
}

const char *
tree_text(const cJSON *tree, const char *path)
{
	const char *text = cJSON_GetStringValue(tree_at(tree, path));

	return text != NULL ? text : "";
}

const char *
tree_reason(const cJSON *tree, const char *path)
{
	const cJSON *parent = NULL;
	const cJSON *value = walk(tree, path, &parent);

	if (!cJSON_IsNull(value) || value->string == NULL)
		return NULL;

	g_autofree char *name = g_strconcat(value->string, "_reason", NULL);
	return json_text(parent, name);
}

cJSON *
tree_find(const cJSON *list, const char *name, const char *text)
{
	cJSON *element;

	cJSON_ArrayForEach(element, list) {
		if (g_strcmp0(json_text(element, name), text) == 0)
			return element;
	}
	return NULL;
}

void
tree_set(cJSON *object, const char *name, cJSON *value)
{
	cJSON_DeleteItemFromObjectCaseSensitive(object, name);
	cJSON_AddItemToObject(object, name, value != NULL ? value : cJSON_CreateNull());
}

void
tree_set_text(cJSON *object, const char *name, const char *text)
{
	tree_set(object, name, text != NULL ? cJSON_CreateString(text) : NULL);
}

cJSON *
tree_append(cJSON *list, const cJSON *object)
{
	cJSON *copy = object != NULL ? cJSON_Duplicate(object, true) : cJSON_CreateObject();

	cJSON_AddItemToArray(list, copy);
	return copy;
}
