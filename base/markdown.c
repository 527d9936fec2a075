#include "base/markdown.h"

#include <cmark-gfm.h>
#include <glib.h>

/* cmark would drop raw HTML, and with it words such as "<your name>". */
static void
turn_into_text(cmark_node *html)
{
	cmark_node *replacement = cmark_node_new(CMARK_NODE_TEXT);

	cmark_node_set_literal(replacement, cmark_node_get_literal(html));
	if (cmark_node_get_type(html) == CMARK_NODE_HTML_BLOCK) {
		cmark_node *paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);

		cmark_node_append_child(paragraph, replacement);
		replacement = paragraph;
	}
	cmark_node_replace(html, replacement);
	cmark_node_free(html);
}

char *
markdown_to_html(const char *markdown)
{
	cmark_node *document = cmark_parse_document(markdown, strlen(markdown), CMARK_OPT_DEFAULT);
	cmark_iter *walk = cmark_iter_new(document);

	while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
		cmark_node *node = cmark_iter_get_node(walk);
		cmark_node_type type = cmark_node_get_type(node);

		if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
			turn_into_text(node);
		else if (type == CMARK_NODE_HEADING && cmark_node_get_heading_level(node) == 1)
			cmark_node_set_heading_level(node, 2);
	}
	cmark_iter_free(walk);

	char *html = cmark_render_html(document, CMARK_OPT_DEFAULT, NULL);
	cmark_node_free(document);
	return html;
}
