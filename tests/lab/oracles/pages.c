#include "tests/lab/oracles/pages.h"

static const char *const TAGS[] = {
	"a",        "b",        "body",  "br",     "button", "caption",       "col",     "desc",  "div",
	"form",     "frameset", "head",  "html",   "input",  "isindex",       "li",      "math",  "mi",
	"nobr",     "option",   "p",     "script", "select", "svg",           "table",   "tbody", "td",
	"template", "th",       "title", "tr",     "x-y",    "foreignObject", "textarea"
};
static const char *const OTHERS[] = { "text ", "2027-01-02 ", "a1b2c3d4e5",
	                                  "&amp",  "<!--c-->",    "<![CDATA[x]]>",
	                                  "</>",   "<",           "\xff",
	                                  "\n",    "é",           "<!DOCTYPE html>" };

Page *
page_of(const char *html)
{
	g_autoptr(GBytes) content = g_bytes_new(html, strlen(html));
	g_autoptr(GError) error = NULL;
	Page *page = page_parse("page.html", content, &error);

	g_assert_no_error(error);
	return page;
}

char *
tag_soup(GRand *random, guint pieces)
{
	GString *soup = g_string_new(NULL);

	for (guint i = 0; i < pieces; i++) {
		const char *tag = TAGS[g_rand_int_range(random, 0, G_N_ELEMENTS(TAGS))];
		int kind = g_rand_int_range(random, 0, 10);

		if (kind < 4)
			g_string_append_printf(soup, "<%s>", tag);
		else if (kind < 5)
			g_string_append_printf(soup, "<%s name=n%d class='a b'>", tag, g_rand_int_range(random, 0, 3));
		else if (kind < 7)
			g_string_append_printf(soup, "</%s>", tag);
		else
			g_string_append(soup, OTHERS[g_rand_int_range(random, 0, G_N_ELEMENTS(OTHERS))]);
	}
	return g_string_free(soup, false);
}
