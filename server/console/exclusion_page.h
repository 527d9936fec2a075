/* A page of numbered rows, each of which an owner can exclude from the analysis: raters, or responses. */
#pragma once

#include "server/console/frame.h"

#define PAGE_LENGTH 100

typedef struct {
	const char *title;
	const char *tab;  /* also names the template */
	const char *noun; /* the field that holds a row's number */
	/* Adds `counts`, with `last_number`, and the `rows` of the page that begins at the number `first`. */
	bool (*add_rows)(cJSON *context, const Request *request, int first, GError **error);
	bool (*exclude)(Db *db, int study_id, int number, const char *reason, GError **error);
	bool (*include)(Db *db, int study_id, int number, GError **error);
	const char *excluded_notice, *included_notice;
} ExclusionPage;

Response *exclusion_page_show(const ExclusionPage *page, Request *request, GError **error);
Response *exclusion_page_exclude(const ExclusionPage *page, Request *request, GError **error);
Response *exclusion_page_include(const ExclusionPage *page, Request *request, GError **error);
