/* A fault set that the lab adds to. Rows and columns that are there already, and edits to them, stay. */
#pragma once

#include "base/error.h"
#include "base/origin.h"

typedef struct {
	const char *name;
	Origin origin;
	const char *application;
	const char *session;
	guint step;           /* from 1 */
	const char *kind;     /* a mutant's operator */
	const char *source;   /* where the fault is, or is reported */
	const char *scenario; /* NULL for the generated one */
	const char *folder;   /* with the files of lab/faults/capture/item_capture.h */
} NewItem;

typedef struct SetFolder SetFolder;

SetFolder *set_folder_open(const char *path, GError **error);
void set_folder_free(SetFolder *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SetFolder, set_folder_free)

bool set_folder_has(const SetFolder *set, const char *name);
guint set_folder_count(const SetFolder *set);

/* Copies the item's files in. An item of that name keeps its row, unless it now shows another step. */
bool set_folder_add(SetFolder *set, const NewItem *item, GError **error);

void set_folder_remove(SetFolder *set, const char *name);

/* Writes items.csv. */
bool set_folder_save(const SetFolder *set, GError **error);
