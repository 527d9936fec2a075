#include "base/token.h"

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

static char *
sign(const char *key, const char *claim, size_t length)
{
	unsigned char mac[TOKEN_BYTES];

	crypto_generichash(mac, sizeof mac, (const unsigned char *)claim, length, (const unsigned char *)key,
	                   strlen(key));
	return hex(mac, sizeof mac);
}

/* flinch_RANDOM_EXPIRY_MAC */
char *
signed_token_new(const char *key, gint64 expires_at)
{
	g_autofree char *random = token_new();
	g_autofree char *claim = g_strdup_printf("flinch_%s_%" G_GINT64_FORMAT, random, expires_at);
	g_autofree char *mac = sign(key, claim, strlen(claim));

	return g_strconcat(claim, "_", mac, NULL);
}

bool
signed_token_is_valid(const char *key, const char *token)
{
	const char *last_part = token != NULL ? strrchr(token, '_') : NULL;
	if (last_part == NULL)
		return false;

	g_autofree char *mac = sign(key, token, last_part - token);
	if (!secrets_equal(mac, last_part + 1))
		return false;

	const char *expiry = memrchr(token, '_', last_part - token);
	return g_ascii_strtoll(expiry + 1, NULL, 10) > time(NULL);
}

bool
secrets_equal(const char *a, const char *b)
{
	return a != NULL && b != NULL && strlen(a) == strlen(b) && sodium_memcmp(a, b, strlen(a)) == 0;
}

char *
completion_code_new(void)
{
	/* Without 0 O Q D, 1 I L, 2 Z, 5 S, 6 G, 8 B and U V. */
	static const char alphabet[] = "3479ACEFHJKMNPRTWXY";
	char *code = g_malloc0(CODE_LENGTH + 1);
	guint64 bits;

	randombytes_buf(&bits, sizeof bits);
	for (int i = 0; i < CODE_LENGTH; i++) {
		code[i] = alphabet[bits % strlen(alphabet)];
		bits /= strlen(alphabet);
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
