#include "server/spool.h"

#include "server/site.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
	COPIES = 3, /* here, in PostgreSQL's log and in its tables */
	SPARE_BYTES = 64 << 20,
};

bool
spool_has_space(guint64 size, GError **error)
{
	struct statvfs disk;

	if (statvfs(site()->spool, &disk) != 0)
		return error_set(error, ERROR_UNAVAILABLE, "The data folder cannot be used: %s.", g_strerror(errno));

	guint64 needed = COPIES * size + SPARE_BYTES;
	guint64 available = (guint64)disk.f_bavail * disk.f_frsize;
	return needed <= available || error_set(error, ERROR_TOO_LARGE,
	                                        "This upload needs %" G_GUINT64_FORMAT
	                                        " MB of the server's disk, which has %" G_GUINT64_FORMAT
	                                        " MB free. Make room there first.",
	                                        needed >> 20, available >> 20);
}

Spool *
spool_new(GError **error)
{
	g_autofree char *path = g_build_filename(site()->spool, "XXXXXX", NULL);
	int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);

	if (fd < 0) {
		error_set(error, ERROR_UNAVAILABLE, "No file can be made in the data folder: %s.", g_strerror(errno));
		return NULL;
	}
	unlink(path);
	return spool_adopt(fd);
}

Spool *
spool_adopt(int fd)
{
	return g_memdup2(&(Spool){ fd, g_strdup_printf("/proc/self/fd/%d", fd) }, sizeof(Spool));
}

void
spool_free(Spool *spool)
{
	close(spool->fd);
	g_free(spool->path);
	g_free(spool);
}

GBytes *
spool_content(const Spool *spool, GError **error)
{
	g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(spool->fd, false, error);

	return mapped != NULL ? g_mapped_file_get_bytes(mapped) : NULL;
}
