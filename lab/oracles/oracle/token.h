/* Finds generated values in text: a date, a time, a long word with digits, or Base64. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TOKEN_LEAST_BYTES 8

typedef enum {
	NO_TOKEN,
	TOKEN_DATE,
	TOKEN_CODE,
} TokenKind;

/* The end of the token, word or other byte that starts `at`, which is a place in `text`. */
const char *token_skip(const char *text, const char *at, TokenKind *kind);

static inline bool
is_in_word(char c)
{
	return g_ascii_isalnum(c) || c == '-' || c == '_' || (guchar)c >= 0x80;
}
