/* Parses HTML with Gumbo, within limits: some markup makes it take quadratic time or memory, or abort. */
#pragma once

#include "base/error.h"

#include <gumbo.h>

typedef struct HtmlTree HtmlTree;

/* The tree points into `html`, and nests no deeper than PAGE_MOST_DEPTH. */
HtmlTree *html_tree_parse(const char *name, const char *html, size_t size, GError **error);
void html_tree_free(HtmlTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlTree, html_tree_free)

const GumboNode *html_tree_document(const HtmlTree *tree);

/* NULL for a node that cannot have any. */
const GumboVector *html_children(const GumboNode *node);
