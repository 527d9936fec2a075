#include "lab/faults/mutate/php_tokens.h"

#include "base/embedded.h"
#include "base/text.h"
#include "lab/faults/subject/process.h"

bool
php_token_is(const PhpToken *token, const char *kinds)
{
	size_t length = strlen(token->kind);

	for (const char *at = kinds; (at = strstr(at, token->kind)) != NULL; at++) {
		if ((at == kinds || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
			return true;
	}
	return false;
}

static void
add_token(GArray *tokens, PhpToken token, int *open)
{
	int index = tokens->len;

	token.partner = index;
	if (php_token_is(&token, ") ] }")) {
		PhpToken *opener = &g_array_index(tokens, PhpToken, *open);

		opener->partner = index;
		token.partner = *open;
		*open = opener->enclosing;
	}
	token.enclosing = *open;
	if (php_token_is(&token, "( [ { CURLY_OPEN DOLLAR_OPEN_CURLY_BRACES ATTRIBUTE"))
		*open = index;
	g_array_append_val(tokens, token);
}

/* The listing has a line "KIND LENGTH" for each token, and an empty one after each file. */
static GArray *
read_tokens(char **listing, const char *text)
{
	GArray *tokens = g_array_new(false, false, sizeof(PhpToken));
	PhpToken token = { "START", .first_line = 1, .last_line = 1 };
	int open = 0;

	add_token(tokens, token, &open);
	for (char *line; (line = strsep(listing, "\n")) != NULL && *line != '\0';) {
		const char *kind = strsep(&line, " ");

		token.kind = g_intern_string(g_str_has_prefix(kind, "T_") ? kind + strlen("T_") : kind);
		token.start = token.end;
		token.first_line = token.last_line;
		for (guint left = g_ascii_strtoull(line ?: "", NULL, 10); left > 0 && text[token.end] != '\0'; left--)
			token.last_line += text[token.end++] == '\n';
		if (!php_token_is(&token, "WHITESPACE COMMENT DOC_COMMENT"))
			add_token(tokens, token, &open);
	}
	token.kind = "END";
	add_token(tokens, token, &open);
	return tokens;
}

GPtrArray *
php_tokenize(const GPtrArray *files, GError **error)
{
	const char *script = embedded_text("templates/lab/tokenize.php") + strlen("<?php");
	const char *argv[] = {
		"php", "-d", "memory_limit=-1", "-d", "display_errors=stderr", "-r", script, NULL
	};
	GString *texts = g_string_new(NULL);

	for (guint i = 0; i < files->len; i++) {
		const char *text = ((const SourceFile *)files->pdata[i])->text;

		g_string_append_printf(texts, "%zu\n", strlen(text));
		g_string_append(texts, text);
	}

	g_autoptr(GBytes) input = g_string_free_to_bytes(texts);
	g_autoptr(GBytes) output = process_run(argv, NULL, NULL, input, error);
	if (output == NULL) {
		if (process_may_continue(NULL))
			g_prefix_error(
			    error, "Mutating PHP needs the program \"php\", version 8 or later, with its tokenizer: ");
		return NULL;
	}

	g_autofree char *listing = text_from_bytes(output);
	GPtrArray *tokens = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	char *rest = listing;

	for (guint i = 0; i < files->len; i++)
		g_ptr_array_add(tokens, read_tokens(&rest, ((const SourceFile *)files->pdata[i])->text));
	return tokens;
}
