/* Keeps text as text in the languages that templates are written in. */
#pragma once

#include <glib.h>

/* Appends UTF-8 text. Control characters, which XML forbids and terminals obey, become spaces. */
typedef void Escape(GString *out, const char *text);

/* For HTML and SVG, in content and in quoted attributes. Line breaks and tabs stay. */
Escape escape_markup;

Escape escape_latex;

/* For a terminal, or a comment that ends with its line. */
Escape escape_plain;
