/* Files for uploads and downloads that are too large for memory. They have no name, so none is ever left
 * behind. */
#pragma once

#include "base/error.h"

typedef struct {
	int fd;
	char *path; /* opens the same file, within this process */
} Spool;

Spool *spool_new(GError **error);
/* Takes over the descriptor. */
Spool *spool_adopt(int fd);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* The content, mapped and not copied. It outlives the spool. */
GBytes *spool_content(const Spool *spool, GError **error);
