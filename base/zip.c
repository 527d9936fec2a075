#include "base/zip.h"

#include <archive.h>
#include <archive_entry.h>

static bool
fail(Zip *zip, GError **error)
{
	return error_set(error, ERROR_UNAVAILABLE, "The zip could not be written: %s.",
	                 archive_error_string(zip));
}

Zip *
zip_new(int fd, GError **error)
{
	g_autoptr(Zip) zip = archive_write_new();

	if (archive_write_set_format_zip(zip) != ARCHIVE_OK || archive_write_open_fd(zip, fd) != ARCHIVE_OK) {
		fail(zip, error);
		return NULL;
	}
	return g_steal_pointer(&zip);
}

void
zip_free(Zip *zip)
{
	archive_write_free(zip);
}

bool
zip_add(Zip *zip, const char *path, GBytes *content, bool compress, GError **error)
{
	struct archive_entry *entry = archive_entry_new();
	size_t size;
	const void *bytes = g_bytes_get_data(content, &size);

	archive_entry_set_pathname(entry, path);
	archive_entry_set_mode(entry, AE_IFREG | 0644);
	archive_entry_set_mtime(entry, time(NULL), 0);
	archive_entry_set_size(entry, size);
	(compress ? archive_write_zip_set_compression_deflate : archive_write_zip_set_compression_store)(zip);

	bool is_written = archive_write_header(zip, entry) == ARCHIVE_OK &&
	                  archive_write_data(zip, bytes, size) == (ssize_t)size;
	archive_entry_free(entry);
	return is_written || fail(zip, error);
}

bool
zip_finish(Zip *zip, GError **error)
{
	return archive_write_close(zip) == ARCHIVE_OK || fail(zip, error);
}
