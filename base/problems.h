/* Everything that is wrong with a user's files, gathered so that it can be corrected at once. */
#pragma once

#include "base/error.h"

typedef struct {
	char *file;
	guint row; /* as a spreadsheet counts; 0 if the problem is the whole file's */
	char *message;
	char *requirement; /* what the value must be, so that a form can say it of its own label; or NULL */
} Problem;

typedef struct {
	GPtrArray *listed; /* Problem: the first few thousand */
	guint count;       /* listed or not */
} Problems;

Problems *problems_new(void);
void problems_free(Problems *problems);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problems, problems_free)

void problems_add(Problems *problems, const char *file, guint row, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds the problem "SUBJECT must be REQUIREMENT." */
void problems_add_requirement(Problems *problems, const char *file, const char *subject,
                              const char *requirement);

/* True if there are none. Otherwise sets an error with a line for each, in the order of files and rows. */
bool problems_check(Problems *problems, GError **error);
