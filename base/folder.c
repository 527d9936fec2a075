#include "base/folder.h"

#include "base/table/csv.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gstdio.h>

bool
folder_fail(const char *path, const char *action, GError **error)
{
	return error_set(error, ERROR_INVALID, "%s could not be %s: %s.", path, action, g_strerror(errno));
}

/* `folder` may be NULL. Closes it. */
static GStrv
read_names(GDir *folder)
{
	GPtrArray *names = g_ptr_array_new();

	for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
		g_ptr_array_add(names, g_strdup(name));
	g_clear_pointer(&folder, g_dir_close);
	g_ptr_array_sort(names, compare_texts);
	g_ptr_array_add(names, NULL);
	return (GStrv)g_ptr_array_free(names, false);
}

GStrv
folder_list(const char *path)
{
	return read_names(g_dir_open(path, 0, NULL));
}

typedef struct {
	const char *root;
	WalkFlags flags;
	FolderVisitor *visit;
	void *data;
} Walk;

static bool
walk_entry(const Walk *walk, const char *parent, const char *name, guint depth, GError **error)
{
	g_autofree char *relative = g_build_filename(parent, name, NULL);
	g_autofree char *path = g_build_filename(walk->root, relative, NULL);
	FolderEntry entry = { path, relative, name, depth };
	g_auto(GStrv) names = NULL;

	if ((depth == 0 || walk->flags & WALK_FOLLOW_LINKS ? stat : lstat)(path, &entry.status) == 0 &&
	    S_ISDIR(entry.status.st_mode)) {
		GDir *folder = g_dir_open(path, 0, NULL);

		entry.open_error = folder == NULL ? errno : 0;
		names = read_names(folder);
	}

	WalkStep step = walk->visit(&entry, walk->data, error);
	for (char **inner = names; step == WALK_CONTINUE && inner != NULL && *inner != NULL; inner++) {
		bool is_skipped = walk->flags & WALK_SKIP_HIDDEN && **inner == '.';

		if (!is_skipped && !walk_entry(walk, relative, *inner, depth + 1, error))
			return false;
	}
	return step != WALK_FAIL;
}

bool
folder_walk(const char *root, WalkFlags flags, FolderVisitor *visit, void *data, GError **error)
{
	return walk_entry(&(Walk){ root, flags, visit, data }, "", "", 0, error);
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

bool
folder_write(const char *folder, const char *name, GBytes *content, GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);

	if (g_mkdir_with_parents(parent, 0777) != 0)
		return folder_fail(parent, "made", error);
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
folder_claim(const char *path, const char *marker, GError **error)
{
	g_auto(GStrv) names = folder_list(path);

	if (*names != NULL && !g_strv_contains((const char *const *)names, marker))
		return error_set(error, ERROR_CONFLICT, "%s holds other files. Name a new or empty folder.", path);
	return g_mkdir_with_parents(path, 0777) == 0 || folder_fail(path, "made", error);
}

/* Resolves the links in as much of the path as exists. */
static char *
resolve(const char *path)
{
	g_autofree char *whole = g_canonicalize_filename(path, NULL);
	char *resolved = realpath(whole, NULL);
	if (resolved != NULL)
		return resolved;

	g_autofree char *parent = g_path_get_dirname(whole);
	g_autofree char *resolved_parent = resolve(parent);
	return g_build_filename(resolved_parent, strrchr(whole, '/'), NULL);
}

bool
folder_contains(const char *folder, const char *path)
{
	g_autofree char *outer = resolve(folder);
	g_autofree char *inner = resolve(path);
	size_t length = strlen(outer);

	return g_str_has_prefix(inner, outer) && (inner[length] == '\0' || inner[length] == '/');
}
