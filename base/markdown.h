#pragma once

/* HTML that is safe inside a page: markup in the source stays text, and headings begin at level 2. */
char *markdown_to_html(const char *markdown);
