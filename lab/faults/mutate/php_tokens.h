/* PHP source as tokens, from PHP's own tokenizer, without white space and comments. */
#pragma once

#include "lab/faults/mutate/language.h"

typedef struct {
	const char *kind; /* PHP's name without "T_", or the character */
	guint start, end;
	guint first_line, last_line;
	int partner;   /* of a bracket; for any other token, itself */
	int enclosing; /* the bracket that it stands in, or 0 */
} PhpToken;

/* For each SourceFile, an array of PhpToken between one of the kind "START" and one of the kind "END". */
GPtrArray *php_tokenize(const GPtrArray *files, GError **error);

/* `kinds` are separated by spaces. */
bool php_token_is(const PhpToken *token, const char *kinds);
