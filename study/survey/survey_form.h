/* Parses and checks what a developer typed into the survey. */
#pragma once

#include "base/json.h"
#include "base/scale.h"

#define LONGEST_DESCRIPTION 4000 /* characters */
#define LONGEST_SIZE_UNIT 60

typedef struct {
	Scale scale;
	cJSON *answers;  /* by the columns of survey_response; without those that were left empty */
	char *email;     /* or NULL */
	cJSON *problems; /* field -> a key of the wording; "levels" stands for all of them */
	double total;    /* of the levels; NaN while one of them has a problem */
	bool is_percent;
} SurveyForm;

/* `fields` maps the form's names to what was typed. */
SurveyForm *survey_form_read(GHashTable *fields, Scale scale);
void survey_form_free(SurveyForm *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SurveyForm, survey_form_free)
