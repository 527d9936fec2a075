#include "server/console/settings_form.h"

#include "base/embedded.h"
#include "base/text.h"
#include "study/amendment.h"
#include "study/assignment/screening.h"
#include "study/configure.h"
#include "study/wording.h"

#include <math.h>

typedef struct {
	const Request *request;
	cJSON *configuration;
	const cJSON *frozen;
	GChecksum *stamp;
	Form *form;
} Reader;

/* A path is a key, or a section and a key with a dot between them. */
static const char *
key_of(const char *path)
{
	const char *dot = strchr(path, '.');

	return dot != NULL ? dot + 1 : path;
}

/* The object that holds the path's key. It is made if it is missing. */
static cJSON *
section_of(cJSON *root, const char *path)
{
	if (key_of(path) == path)
		return root;

	g_autofree char *name = g_strndup(path, strcspn(path, "."));
	cJSON *section = json_get(root, name);
	return section != NULL ? section : cJSON_AddObjectToObject(root, name);
}

static bool
has_type(const cJSON *field, const char *type)
{
	return g_str_equal(json_text(field, "type"), type);
}

/* As a browser would send it back, so that saving an untouched form changes nothing. */
static char *
spell(const cJSON *value)
{
	return cJSON_IsString(value) ? text_tidy_lines(value->valuestring) : cJSON_PrintUnformatted(value);
}

/* What is no value of the stored type is handed on as something that the settings will refuse. */
static cJSON *
parse(const cJSON *field, const cJSON *stored, const char *typed)
{
	if (has_type(field, "whole"))
		return cJSON_CreateNumber(*typed != '\0' ? whole_number(typed, G_MAXINT) : 0);
	if (has_type(field, "decimal")) {
		g_autofree char *digits = g_strdelimit(g_strdup(typed), ",", '.');
		double number = text_to_number(digits);

		if (!isnan(number))
			return cJSON_CreateNumber(number);
	}
	if (cJSON_IsBool(stored) && (g_str_equal(typed, "true") || g_str_equal(typed, "false")))
		return cJSON_Parse(typed);
	return cJSON_CreateString(typed);
}

/* The settings name a value by its key; the form says the same of its label. */
static char *
find_problem(const Study *study, const cJSON *field, const cJSON *value)
{
	const char *path = json_text(field, "path");
	g_autoptr(cJSON) change = cJSON_CreateObject();
	g_autoptr(Problems) problems = problems_new();

	cJSON_AddItemToObject(section_of(change, path), key_of(path), cJSON_Duplicate(value, true));
	study_check_changes(study, change, problems);
	if (problems->count == 0)
		return NULL;

	const char *message = ((Problem *)problems->listed->pdata[0])->message;
	const char *demand = strstr(message, "must be ");
	return demand != NULL ? g_strdup_printf("“%s” %s", json_text(field, "label"), demand) : g_strdup(message);
}

static void
take_change(Reader *reader, cJSON *field, const cJSON *stored, const char *typed)
{
	const char *path = json_text(field, "path");
	cJSON *value = parse(field, stored, typed);
	g_autofree char *problem = find_problem(reader->request->study, field, value);

	cJSON_AddItemToObject(section_of(reader->form->changes, path), key_of(path), value);
	if (problem != NULL) {
		cJSON_AddStringToObject(field, "problem", problem);
		cJSON_AddItemReferenceToArray(reader->form->faulty, field);
	}
}

static void
add_option(cJSON *options, const char *value, const char *label, bool is_chosen)
{
	cJSON *option = json_append_object(options);

	cJSON_AddStringToObject(option, "value", value);
	cJSON_AddStringToObject(option, "label", label);
	cJSON_AddBoolToObject(option, "is_chosen", is_chosen);
}

/* A value from study.json that the form does not offer must survive it. */
static void
add_choices(cJSON *field, const char *chosen)
{
	const cJSON *labels = json_get(field, "options");
	cJSON *choices = cJSON_AddArrayToObject(field, "choices");

	for (const cJSON *label = labels->child; label != NULL; label = label->next)
		add_option(choices, label->string, label->valuestring, g_str_equal(label->string, chosen));
	if (json_get(labels, chosen) == NULL)
		add_option(choices, chosen, chosen, true);
}

static int
count_rows(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	int rows = 1;

	for (char **line = lines; *line != NULL; line++)
		rows += 1 + g_utf8_strlen(*line, -1) / 60;
	return CLAMP(rows, 3, 24);
}

static void
add_control(cJSON *field, const char *value, const Study *study)
{
	/* An input would drop the line breaks of a text that came from study.json. */
	bool is_long = has_type(field, "markdown") || has_type(field, "text") || strchr(value, '\n') != NULL;

	cJSON_AddStringToObject(field, "value", value);
	cJSON_AddStringToObject(field, "control",
	                        has_type(field, "choice") ? "select"
	                        : is_long                 ? "textarea"
	                                                  : "input");
	cJSON_AddNumberToObject(field, "rows", count_rows(value));
	if (has_type(field, "choice"))
		add_choices(field, value);
	if (has_type(field, "markdown"))
		cJSON_AddItemToObject(field, "preview",
		                      wording_render(key_of(json_text(field, "path")), value, study->settings,
		                                     screening_pairs_shown(study)));
}

static void
read_field(Reader *reader, cJSON *field)
{
	const Request *request = reader->request;
	const char *path = json_text(field, "path");
	const cJSON *stored = json_get(section_of(reader->configuration, path), key_of(path));
	bool is_given = request->method == METHOD_POST && request_field(request, path) != NULL;
	bool is_frozen = json_get(reader->frozen, path) != NULL;
	g_autofree char *present = spell(stored);
	g_autofree char *typed = is_given ? text_tidy_lines(request_field(request, path)) : g_strdup(present);

	g_checksum_update(reader->stamp, (const guchar *)present, strlen(present) + 1);
	cJSON_AddBoolToObject(field, "is_frozen", is_frozen);
	cJSON_AddBoolToObject(field, "is_locked", is_frozen || request->role != ROLE_OWNER);
	add_control(field, is_frozen ? present : typed, request->study);
	if (!g_str_equal(typed, present))
		take_change(reader, field, stored, typed);
}

Form *
form_read(const Request *request, const char *description, GError **error)
{
	g_autoptr(cJSON) frozen = study_frozen_settings(request->db, request->study, error);
	if (frozen == NULL)
		return NULL;

	g_autoptr(cJSON) configuration = study_configuration(request->study);
	g_autoptr(GChecksum) stamp = g_checksum_new(G_CHECKSUM_SHA256);
	Form *form = g_new(Form, 1);
	Reader reader = { request, configuration, frozen, stamp, form };

	*form = (Form){ cJSON_Parse(embedded_text(description)), cJSON_CreateArray(), cJSON_CreateObject() };
	for (cJSON *group = form->groups->child; group != NULL; group = group->next) {
		int faulty_before = cJSON_GetArraySize(form->faulty);

		for (cJSON *field = json_get(group, "fields")->child; field != NULL; field = field->next)
			read_field(&reader, field);
		cJSON_AddBoolToObject(group, "is_faulty", cJSON_GetArraySize(form->faulty) > faulty_before);
	}
	form->stamp = g_strdup(g_checksum_get_string(stamp));
	return form;
}

void
form_free(Form *form)
{
	cJSON_Delete(form->faulty);
	cJSON_Delete(form->groups);
	cJSON_Delete(form->changes);
	g_free(form->stamp);
	g_free(form);
}
