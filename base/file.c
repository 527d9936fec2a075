#include "base/file.h"

#include <errno.h>
#include <sys/stat.h>

bool
file_is_same(const char *a, const char *b)
{
	struct stat first, second;

	return a != NULL && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

bool
file_protect_input(const char *path, const char *input, GError **error)
{
	return path == NULL || !file_is_same(input, path) ||
	       error_set(error, ERROR_CONFLICT,
	                 "That would replace %s, which is being read. Choose another file.", path);
}

bool
file_write(const char *path, GBytes *content, GError **error)
{
	g_autoptr(GError) cause = NULL;

	return g_file_set_contents(path, g_bytes_get_data(content, NULL), g_bytes_get_size(content), &cause) ||
	       error_set(error, ERROR_INVALID, "%s cannot be written. %s.", path, cause->message);
}

bool
file_save(const char *path, GBytes *content, GError **error)
{
	if (path == NULL)
		return true;

	g_autofree char *parent = g_path_get_dirname(path);
	if (g_mkdir_with_parents(parent, 0777) != 0)
		return error_set(error, ERROR_INVALID, "The folder %s cannot be made: %s.", parent,
		                 g_strerror(errno));
	return file_write(path, content, error);
}

char *
file_beside(const char *other, const char *name)
{
	g_autofree char *folder = g_path_get_dirname(other);
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}
