/*
 * The forms that edit a study's configuration. Each is described by a JSON file in templates/console/: groups
 * of fields, each with a `path` into study_configuration() and a `type`.
 */
#pragma once

#include "server/console/frame.h"

typedef struct {
	cJSON *groups;  /* for form.html: each field has its value, as stored or as typed, and its problem */
	cJSON *faulty;  /* the fields that have a problem */
	cJSON *changes; /* for study_configure() */
	char *stamp;    /* stands for the stored values, so that an outdated form is noticed */
} Form;

/* A field that the request does not name stays as it is. */
Form *form_read(const Request *request, const char *description, GError **error);
void form_free(Form *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Form, form_free)
