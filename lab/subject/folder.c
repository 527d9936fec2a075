#include "lab/subject/folder.h"

#include "base/csv.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

static bool
fail_at(const char *path, const char *deed, GError **error)
{
	return error_set(error, ERROR_INVALID, "%s could not be %s: %s.", path, deed, g_strerror(errno));
}

GStrv
folder_list(const char *path)
{
	g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
	GPtrArray *names = g_ptr_array_new();

	for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
		g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, compare_texts);
	g_ptr_array_add(names, NULL);
	return (GStrv)g_ptr_array_free(names, false);
}

void
folder_remove(const char *path)
{
	if (unlink(path) == 0 || errno == ENOENT)
		return;
	chmod(path, 0700);

	g_auto(GStrv) names = folder_list(path);
	for (char **name = names; *name != NULL; name++) {
		g_autofree char *inner = g_build_filename(path, *name, NULL);

		folder_remove(inner);
	}
	rmdir(path);
}

static bool
is_same_file(const struct stat *a, const struct stat *b)
{
	return S_ISREG(b->st_mode) && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
	       a->st_mtim.tv_nsec == b->st_mtim.tv_nsec && (a->st_mode | S_IWUSR) == b->st_mode;
}

static bool
copy_file(const char *from, const char *to, GError **error)
{
	g_autoptr(GMappedFile) content = g_mapped_file_new(from, false, error);

	folder_remove(to);
	return content != NULL &&
	       g_file_set_contents_full(to, g_mapped_file_get_contents(content),
	                                g_mapped_file_get_length(content), G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool mirror(const char *from, const char *to, int depth, GError **error);

static bool
mirror_entries(const char *from, const char *to, int depth, GError **error)
{
	if (depth > FOLDER_MOST_DEPTH || access(from, R_OK) != 0)
		return error_set(error, ERROR_INVALID, "%s cannot be read, or lies more than %d folders deep.", from,
		                 FOLDER_MOST_DEPTH);

	g_auto(GStrv) wanted = folder_list(from);
	g_auto(GStrv) present = folder_list(to);
	guint count = g_strv_length(wanted);

	for (char **name = present; *name != NULL; name++) {
		if (bsearch(name, wanted, count, sizeof *wanted, compare_texts) == NULL) {
			g_autofree char *stray = g_build_filename(to, *name, NULL);

			folder_remove(stray);
		}
	}
	for (char **name = wanted; *name != NULL; name++) {
		g_autofree char *inner_from = g_build_filename(from, *name, NULL);
		g_autofree char *inner_to = g_build_filename(to, *name, NULL);

		if (!mirror(inner_from, inner_to, depth + 1, error))
			return false;
	}
	return true;
}

static bool
mirror(const char *from, const char *to, int depth, GError **error)
{
	struct stat original;
	struct stat copy = { 0 };

	if (stat(from, &original) != 0) {
		if (errno != ENOENT)
			return fail_at(from, "read", error);
		original.st_mode = 0;
	}
	lstat(to, &copy);
	if (S_ISREG(original.st_mode)) {
		if (is_same_file(&original, &copy))
			return true;
		if (!copy_file(from, to, error))
			return false;
	} else if (S_ISDIR(original.st_mode)) {
		if (!S_ISDIR(copy.st_mode))
			folder_remove(to);
		if (g_mkdir_with_parents(to, 0700) != 0)
			return fail_at(to, "made", error);
		if (!mirror_entries(from, to, depth, error))
			return false;
	} else {
		folder_remove(to);
		return true;
	}

	/* Applications print their files' times, and tell by them what is cached. */
	const struct timespec times[] = { original.st_atim, original.st_mtim };
	return (chmod(to, original.st_mode | S_IWUSR) == 0 && utimensat(AT_FDCWD, to, times, 0) == 0) ||
	       fail_at(to, "written", error);
}

bool
folder_mirror(const char *from, const char *to, GError **error)
{
	g_autofree char *parent = g_path_get_dirname(to);

	g_mkdir_with_parents(parent, 0777);
	return mirror(from, to, 0, error);
}

bool
folder_write(const char *folder, const char *name, GBytes *content, GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);

	if (g_mkdir_with_parents(parent, 0777) != 0)
		return fail_at(parent, "made", error);
	return g_file_set_contents_full(path, g_bytes_get_data(content, NULL), g_bytes_get_size(content),
	                                G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

bool
folder_write_text(const char *folder, const char *name, const char *text, GError **error)
{
	g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));

	return folder_write(folder, name, content, error);
}

bool
folder_write_json(const char *folder, const char *name, const cJSON *json, GError **error)
{
	g_autofree char *text = cJSON_Print(json);

	return folder_write_text(folder, name, text, error);
}

bool
folder_write_csv(const char *folder, const char *name, GString *csv, GError **error)
{
	g_autoptr(GBytes) content = csv_finish(csv);

	return folder_write(folder, name, content, error);
}

cJSON *
folder_read_json(const char *path, size_t most_bytes, GError **error)
{
	g_autoptr(GBytes) content = text_load(path, most_bytes, error);
	if (content == NULL)
		return NULL;

	g_autoptr(GBytes) checked = text_check(content, "Save it as UTF-8.", error);
	if (checked == NULL) {
		g_prefix_error(error, "%s: ", path);
		return NULL;
	}

	g_autofree char *text = text_from_bytes(checked);
	guint line;
	cJSON *json = json_parse(text, &line);

	if (json == NULL)
		error_set(error, ERROR_INVALID,
		          "%s, line %u: this is not JSON. Look for a missing or spare comma, quote or bracket.", path,
		          line);
	return json;
}

bool
folder_claim(const char *path, const char *sign, GError **error)
{
	g_auto(GStrv) names = folder_list(path);

	if (*names != NULL && !g_strv_contains((const char *const *)names, sign))
		return error_set(error, ERROR_CONFLICT, "%s holds other files. Name a new or empty folder.", path);
	return g_mkdir_with_parents(path, 0777) == 0 || fail_at(path, "made", error);
}

/* Resolves the links in as much of the path as exists. */
static char *
resolve(const char *path)
{
	g_autofree char *whole = g_canonicalize_filename(path, NULL);
	char *real = realpath(whole, NULL);
	if (real != NULL)
		return real;

	g_autofree char *parent = g_path_get_dirname(whole);
	g_autofree char *real_parent = resolve(parent);
	return g_build_filename(real_parent, strrchr(whole, '/'), NULL);
}

bool
folder_contains(const char *folder, const char *path)
{
	g_autofree char *outer = resolve(folder);
	g_autofree char *inner = resolve(path);
	size_t length = strlen(outer);

	return g_str_has_prefix(inner, outer) && (inner[length] == '\0' || inner[length] == '/');
}
