/* Named files in memory, to be served or written into a folder. */
#pragma once

#include "base/error.h"

typedef struct {
	char *name; /* such as "charts/forest.svg" */
	GBytes *content;
} OutputFile;

typedef struct {
	GPtrArray *files;  /* OutputFile */
	GPtrArray *absent; /* the names of files that other ratings would give, but these do not */
} Outputs;

Outputs *outputs_new(void);
void outputs_free(Outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outputs, outputs_free)

/* Takes over `content`. NULL notes that the file is absent. */
void outputs_add(Outputs *outputs, const char *name, GBytes *content);

/* NULL if there is no such file. */
GBytes *outputs_find(const Outputs *outputs, const char *name);

GStrv outputs_names(const Outputs *outputs);

/* Fails if writing into the folder would replace or remove the file `input`, which may be NULL. */
bool outputs_protect_input(const Outputs *outputs, const char *folder, const char *input, GError **error);

/*
 * Creates the folder if need be. Each file replaces its namesake whole or not at all. Absent files are
 * removed, so that no chart of an earlier run lies among the new ones. Nothing else in the folder is touched.
 */
bool outputs_write(const Outputs *outputs, const char *folder, GError **error);
