/* Temporary files for large uploads and downloads. They are unlinked at once, so none is left behind. */
#pragma once

#include "base/error.h"

typedef struct {
	int fd;
	char *path; /* opens the same file, within this process */
} Spool;

/* Whether the disk can take an upload of that size, and still leave PostgreSQL room for ratings. */
bool spool_has_space(guint64 size, GError **error);

Spool *spool_new(GError **error);
/* Takes over the descriptor. */
Spool *spool_adopt(int fd);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* The content, mapped and not copied. It outlives the spool. */
GBytes *spool_content(const Spool *spool, GError **error);
