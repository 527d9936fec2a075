/* A connection for whole tables. Unlike a Db it prepares nothing, lets plans scan, and speaks COPY. */
#pragma once

#include "study/db.h"

typedef struct pg_conn Bulk;

Bulk *bulk_connect(const char *address, GError **error);
/* Rolls back what is not committed. */
void bulk_close(Bulk *bulk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bulk, bulk_close)

/* The rows of the last statement. */
Rows *bulk_query(Bulk *bulk, const char *sql, GError **error);
bool bulk_run(Bulk *bulk, const char *sql, GError **error);

typedef bool BulkSink(void *data, const void *bytes, size_t size, GError **error);

/* A table's rows, in the binary format of COPY. */
bool bulk_read_table(Bulk *bulk, const char *table, BulkSink *sink, void *data, GError **error);
bool bulk_fill_table(Bulk *bulk, const char *table, const char *bytes, size_t size, GError **error);

bool bulk_set_sequence(Bulk *bulk, const char *sequence, const char *value, GError **error);
