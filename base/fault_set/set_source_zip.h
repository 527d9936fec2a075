/* Reads a zip's entries by their position. Going forward skips content; going back starts again. */
#pragma once

#include "base/fault_set/set_entry.h"

typedef struct ZipReader ZipReader;

ZipReader *zip_open(const char *path, GError **error);
void zip_close(ZipReader *zip);

/* Describes the next entry that is no folder, but for its `path`. At the end, false with no error. */
bool zip_next(ZipReader *zip, SetEntry *entry, GError **error);

GBytes *zip_read(ZipReader *zip, const SetEntry *entry, GError **error);
