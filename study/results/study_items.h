/* A study's items as its analysis and its export describe them. */
#pragma once

#include "analysis/ratings.h"
#include "study/study.h"

typedef struct {
	int id;
	const char *name, *origin, *application;
	const char *relatives;   /* the name of the first item of its family */
	const char **attributes; /* by the index of StudyItems.columns; NULL where it has none */
} StudyItem;

typedef struct {
	StudyItem *items; /* in the order of import, without practice trials and attention checks */
	guint count;
	GStrv columns; /* the attributes' names in the export, and so in the report */
	guint column_count;
	GHashTable *by_id, *by_name;
	GStringChunk *text;
} StudyItems;

/* Items are relatives if they share a `family` label, a scenario, or both screenshots. */
StudyItems *study_items_read(Db *db, const Study *study, GError **error);
void study_items_free(StudyItems *items);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StudyItems, study_items_free)

/* NULL if there is none. */
const StudyItem *study_items_by_id(const StudyItems *items, int id);
const StudyItem *study_items_by_name(const StudyItems *items, const char *name);

/* Describes the item to a builder that was made with the `columns`, and returns its number there. */
guint study_item_add(const StudyItem *item, RatingsBuilder *builder);
