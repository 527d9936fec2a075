/* Secrets and random numbers, from libsodium. Call sodium_init() first. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* 128 random bits, in a form that is safe in addresses and cookies. */
char *token_new(void);
bool token_is_well_formed(const char *token);

/* What the database keeps of a token, so that a copy of the database opens nobody's link. */
char *token_hash(const char *token);

/* A token that carries its expiry and a MAC, so that a made-up one can be refused without the database. */
char *signed_token_new(const char *key, gint64 expires_at);
bool signed_token_is_valid(const char *key, const char *token);

/* Compares in constant time. NULL equals nothing. */
bool secrets_equal(const char *a, const char *b);

/* Eight characters that cannot be mistaken for each other, on screen or in handwriting. */
char *completion_code_new(void);

/* A generator with an unpredictable seed. */
GRand *unpredictable_random(void);
