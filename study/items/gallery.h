/* A study's items as a researcher sees them. */
#pragma once

#include "study/study.h"

/* "" lets every item through. */
typedef struct {
	const char *origin;
	const char *application;
	const char *attribute; /* "name=value" */
	const char *status;    /* "used" or "retired" */
	const char *search;    /* in the name, scenario, block, family and attributes' values */
} ItemFilter;

/* { total, items }: how many pass the filter, and `count` of them from `offset` on, in the set's order. */
cJSON *gallery_page(Db *db, const Study *study, const ItemFilter *filter, int offset, int count,
                    GError **error);

/*
 * What can be filtered by: { name, options } for origin, application and attribute, with { value, label,
 * items, chosen } for each option. An attribute with very many values is left to the search.
 */
cJSON *gallery_choices(Db *db, const Study *study, const ItemFilter *filter, GError **error);

/* The items in use, as { application, real, manual, mutant, none, total }. The last row is the sum. */
cJSON *gallery_count_origins(Db *db, const Study *study, GError **error);

/* All about one item: its labels, files, attributes and ratings, and the names of its neighbours. */
cJSON *gallery_item(Db *db, const Study *study, const char *name, GError **error);

/* A screenshot or HTML file, if one of this study's items has it. */
GBytes *gallery_file(Db *db, const Study *study, int file_id, char **media_type, GError **error);
