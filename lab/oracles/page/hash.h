/* 64-bit FNV-1a, for keys that stand for a node or a line. */
#pragma once

#include <glib.h>

#define HASH_START G_GUINT64_CONSTANT(0xcbf29ce484222325)

static inline guint64
hash_byte(guint64 hash, guchar byte)
{
	return (hash ^ byte) * G_GUINT64_CONSTANT(0x100000001b3);
}

static inline guint64
hash_number(guint64 hash, guint64 number)
{
	hash = (hash ^ number) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
	return hash ^ (hash >> 32);
}

static inline guint64
hash_bytes(guint64 hash, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		hash = hash_byte(hash, bytes[i]);
	return hash_byte(hash, 0);
}

static inline guint64
hash_text(guint64 hash, const char *text)
{
	return hash_bytes(hash, text, strlen(text));
}

/* The same for texts that differ only in white space. */
static inline guint64
hash_unspaced(guint64 hash, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (!g_ascii_isspace(bytes[i]))
			hash = hash_byte(hash, bytes[i]);
	return hash_byte(hash, 0);
}
