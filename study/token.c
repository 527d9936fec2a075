#include "study/token.h"

#include <sodium.h>

enum {
	TOKEN_BYTES = 16,
	CODE_LENGTH = 8,
};

static char *
hex(const unsigned char *bytes, size_t length)
{
	return sodium_bin2hex(g_malloc(2 * length + 1), 2 * length + 1, bytes, length);
}

char *
token_new(void)
{
	unsigned char bytes[TOKEN_BYTES];

	randombytes_buf(bytes, sizeof bytes);
	return hex(bytes, sizeof bytes);
}

bool
token_is_well_formed(const char *token)
{
	size_t length = token != NULL ? strspn(token, "0123456789abcdef") : 0;

	return length == 2 * TOKEN_BYTES && token[length] == '\0';
}

char *
token_hash(const char *token)
{
	unsigned char digest[TOKEN_BYTES];

	crypto_generichash(digest, sizeof digest, (const unsigned char *)token, strlen(token), NULL, 0);
	return hex(digest, sizeof digest);
}

char *
completion_code_new(void)
{
	/* Without 0 O Q D, 1 I L, 2 Z, 5 S, 6 G, 8 B and U V. */
	static const char alphabet[] = "3479ACEFHJKMNPRTWXY";
	char *code = g_malloc0(CODE_LENGTH + 1);
	guint64 draw;

	randombytes_buf(&draw, sizeof draw);
	for (int i = 0; i < CODE_LENGTH; i++) {
		code[i] = alphabet[draw % strlen(alphabet)];
		draw /= strlen(alphabet);
	}
	return code;
}

GRand *
unpredictable_random(void)
{
	guint32 seed[4];

	randombytes_buf(seed, sizeof seed);
	return g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));
}
