#include "base/render/markdown.h"

#include <cmark-gfm.h>

enum {
	DEEPEST_INDENT = 100,
	MOST_LINK_BYTES = 16 << 20,
};

/* Each "[" can repeat a link's address that is as long as the text, and can make cmark search all of it. */
static bool
has_too_many_links(const char *markdown)
{
	size_t brackets = 0;

	for (const char *c = markdown; *c != '\0'; c++)
		brackets += *c == '[';
	return brackets * strlen(markdown) > MOST_LINK_BYTES;
}

/* cmark walks through all open lists and quotes for each line. Each takes a space or a ">" at a line's start.
 */
static bool
nests_too_deeply(const char *markdown)
{
	for (const char *line = markdown; *line != '\0'; line += strcspn(line, "\r\n")) {
		int indent = 0;

		line += strspn(line, "\r\n");
		if (strspn(line, " \t") == strcspn(line, "\r\n"))
			continue;
		for (; *line != '\0' && strchr(" \t>-+*.)0123456789", *line) != NULL; line++)
			indent += *line == '\t' ? 4 : *line == ' ' || *line == '>';
		if (indent > DEEPEST_INDENT)
			return true;
	}
	return false;
}

void
markdown_check(const char *markdown, const char *place, Problems *problems)
{
	if (has_too_many_links(markdown))
		problems_add(problems, place, 0,
		             "a text of this length has a limit of %zu links, or other \"[\". Shorten it.",
		             MOST_LINK_BYTES / strlen(markdown));
	else if (nests_too_deeply(markdown))
		problems_add(problems, place, 0, "a line is indented past the limit of %d spaces.", DEEPEST_INDENT);
}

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
	if (has_too_many_links(markdown) || nests_too_deeply(markdown))
		return g_markup_printf_escaped("<p>%s</p>\n", markdown);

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
