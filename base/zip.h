/* Writes a zip to an open file, one entry at a time. */
#pragma once

#include "base/error.h"

typedef struct archive Zip;

/* The descriptor stays the caller's. */
Zip *zip_new(int fd, GError **error);
void zip_free(Zip *zip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Zip, zip_free)

/* `compress` is for text; images gain nothing from it. */
bool zip_add(Zip *zip, const char *path, GBytes *content, bool compress, GError **error);
bool zip_finish(Zip *zip, GError **error);
