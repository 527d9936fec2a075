/* Reads a zip's entries by their position. Going forward skips content; going back starts again. */
#pragma once

#include "base/fault_set/set_entry.h"

typedef struct ZipReader ZipReader;

ZipReader *zip_reader_open(const char *path, GError **error);
void zip_reader_close(ZipReader *zip);

/* Fills in the next entry that is not a folder, except its `path`. At the end, false with no error. */
bool zip_reader_next(ZipReader *zip, SetEntry *entry, GError **error);

GBytes *zip_reader_read(ZipReader *zip, const SetEntry *entry, GError **error);
