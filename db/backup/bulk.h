/* Moves whole tables in and out, by COPY. */
#pragma once

#include "db/db.h"

/* A connection with no time limit, whose plans may scan. Freeing it rolls back what is not committed. */
Db *bulk_connect(const char *address, GError **error);

typedef bool BulkSink(void *data, const void *bytes, size_t size, GError **error);

/* A table's rows, in the binary format of COPY. */
bool bulk_read_table(Db *db, const char *table, BulkSink *sink, void *data, GError **error);
bool bulk_fill_table(Db *db, const char *table, const char *bytes, size_t size, GError **error);
