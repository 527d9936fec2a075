/* Pages for the tests of comparing. */
#pragma once

#include "lab/oracles/page/page.h"

/* The markup must be within the limits. */
Page *page_of(const char *html);

/* Tags and text in no order, of the kinds that a parser has special rules for. */
char *tag_soup(GRand *random, guint pieces);
