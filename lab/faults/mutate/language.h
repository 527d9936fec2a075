/* Belli's ten mutation operators, and all that the lab needs to know of a programming language. */
#pragma once

#include "base/error.h"

#define LANGUAGE_MOST_FILE_BYTES (4 << 20) /* a larger file is data, and is left alone */

typedef enum {
	DELETE_STATEMENT,
	CONSTANT_REPLACEMENT,
	ARITHMETIC_REPLACEMENT,
	BITWISE_REPLACEMENT,
	LOGICAL_REPLACEMENT,
	RELATIONAL_REPLACEMENT,
	INCREMENT_DECREMENT,
	BITWISE_NEGATION,
	LOGICAL_NEGATION,
	CONTEXT_NEGATION,
	OPERATORS,
} Operator;

extern const char *const OPERATOR_NAMES[OPERATORS + 1];

typedef struct {
	char *path; /* within the source */
	char *text;
} SourceFile;

/* Puts `before` and `after` around a stretch of a file, or in place of it. */
typedef struct {
	Operator kind;
	const SourceFile *file;
	guint start, end; /* in bytes */
	guint first_line, last_line;
	const char *before, *after; /* they last as long as the program, and hold no line break */
	bool keeps_text;
} Mutation;

typedef struct {
	const char *name;
	const char *const *endings;

	/* Appends each Mutation of each SourceFile. A file that cannot be parsed has none. */
	bool (*find_mutations)(const GPtrArray *files, GArray *mutations, GError **error);

	bool (*compiles)(const char *text);
} Language;

extern const Language PHP;

const Language *language_find(const char *name, GError **error);
