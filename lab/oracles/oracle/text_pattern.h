/* A text with wildcards where it varies, such as "_ online, total 12.50, took _ ms". */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct TextPattern TextPattern;

/* It has no wildcard until it is widened. */
TextPattern *text_pattern_new(const char *text);
void text_pattern_free(TextPattern *pattern);

/* Adds wildcards, by whole words, for what differs in `text`. */
void text_pattern_widen(TextPattern *pattern, const char *text);

/*
 * The text with `mark` for each wildcard. NULL if it does not match, as with words where there were numbers.
 */
char *text_pattern_mask(const TextPattern *pattern, const char *text, const char *mark);

/* Whether it has no fixed word, so that nothing says what the text is about. */
bool text_pattern_has_no_words(const TextPattern *pattern);
