/* A response, parsed as a browser would and laid out as one array of nodes in document order. */
#pragma once

#include "base/error.h"

#define PAGE_MOST_BYTES (16 << 20)
#define PAGE_MOST_DEPTH 512 /* Chromium flattens what lies deeper */

typedef enum {
	NODE_ROOT, /* nodes[0]; its text is the doctype */
	NODE_ELEMENT,
	NODE_TEXT,
	NODE_CODE, /* what a script or style element holds */
	NODE_COMMENT,
} NodeKind;

/* What an element is for. */
typedef enum {
	TRAIT_INLINE = 1 << 0,  /* words run on through it */
	TRAIT_STYLE = 1 << 1,   /* b, font, style */
	TRAIT_LAYOUT = 1 << 2,  /* div, br, table */
	TRAIT_CONTROL = 1 << 3, /* form, input, button */
	TRAIT_OPTION = 1 << 4,  /* a choice in a list */
	TRAIT_MEDIA = 1 << 5,   /* img, video, svg */
	TRAIT_LINK = 1 << 6,
	TRAIT_META = 1 << 7,   /* meta, script, style */
	TRAIT_UNSEEN = 1 << 8, /* its markup says that it is not drawn; this alone passes to all nodes within */
} Trait;

typedef struct {
	const char *name;
	const char *value;
} Attribute;

typedef struct {
	NodeKind kind;
	Trait traits;
	const char *name;      /* an element's, in lower case; "" for the others */
	const char *text;      /* with entities decoded; "" for an element */
	Attribute *attributes; /* sorted by name */
	guint attribute_count;
	guint parent;
	guint end; /* one past its last descendant, which is where its next sibling is */
	guint depth;
	guint line;
	bool has_end_tag;
} PageNode;

typedef struct {
	GBytes *source;
	bool is_html; /* any other text is a text node for each line; binary data is one, its checksum */
	bool is_masked;
	PageNode *nodes;
	guint count;
	GStringChunk *strings;
} Page;

/*
 * `name` is for messages, and its extension tells other files from HTML. Broken markup is mended as in HTML5,
 * and a byte that is not UTF-8 is read as Windows-1252. A page past a limit is refused with ERROR_TOO_LARGE.
 */
Page *page_parse(const char *name, GBytes *content, GError **error);
Page *page_load(const char *path, GError **error);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* NULL if it has none of that name. */
const char *page_attribute(const PageNode *node, const char *name);

/* The text that is drawn, a line for each block, with white space collapsed. Style sheets are not read. */
char *page_text(const Page *page);
