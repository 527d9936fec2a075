/* A text with holes where it varies, such as "_ online, total 12.50, took _ ms". */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Frame Frame;

/* It has no hole until it is widened. */
Frame *frame_new(const char *text);
void frame_free(Frame *frame);

/* Opens holes, by whole words, for what differs in `text`. */
void frame_widen(Frame *frame, const char *text);

/* The text with `mark` in each hole. NULL if it does not fit, as with words where there were only numbers. */
char *frame_fill(const Frame *frame, const char *text, const char *mark);

/* Whether it is all hole, so that nothing says what the text is about. */
bool frame_is_bare(const Frame *frame);
