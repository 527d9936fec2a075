#pragma once

#include "base/problems.h"

/* Adds a problem if the text would take too long to render. markdown_to_html() shows such a text as it
 * stands. */
void markdown_check(const char *markdown, const char *place, Problems *problems);

/* HTML that is safe inside a page: markup in the source stays text, and headings begin at level 2. */
char *markdown_to_html(const char *markdown);
