/* One node of a page, and what each element of HTML is for. */
#pragma once

#include "base/error.h"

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
	TRAIT_INLINE = 1 << 0,  /* it does not break a line of text */
	TRAIT_STYLE = 1 << 1,   /* b, font, style */
	TRAIT_LAYOUT = 1 << 2,  /* div, br, table */
	TRAIT_CONTROL = 1 << 3, /* form, input, button */
	TRAIT_OPTION = 1 << 4,  /* a choice in a list */
	TRAIT_MEDIA = 1 << 5,   /* img, video, svg */
	TRAIT_LINK = 1 << 6,
	TRAIT_META = 1 << 7,   /* meta, script, style */
	TRAIT_UNSEEN = 1 << 8, /* its markup hides it; the only trait that descendants inherit */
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

/* NULL if it has none of that name. */
const char *page_attribute(const PageNode *node, const char *name);

/* By its name and attributes. It has TRAIT_UNSEEN only if it is hidden itself, not by a parent. */
Trait traits_of(const PageNode *element);
