#include "lab/faults/mutate/language.h"

const char *const OPERATOR_NAMES[] = {
	"delete-statement",
	"constant",
	"arithmetic",
	"bitwise",
	"logical",
	"relational",
	"increment-decrement",
	"bitwise-negation",
	"logical-negation",
	"context-negation",
	NULL,
};

static const Language *const LANGUAGES[] = { &PHP };

const Language *
language_find(const char *name, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(LANGUAGES); i++) {
		if (g_ascii_strcasecmp(name, LANGUAGES[i]->name) == 0)
			return LANGUAGES[i];
	}
	error_set(
	    error, ERROR_INVALID,
	    "The subject's language is \"%s\", and only PHP can be mutated. Seed its faults as patch files.",
	    name);
	return NULL;
}
