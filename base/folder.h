/* Lists, walks, fills and removes folders. */
#pragma once

#include "base/error.h"
#include "base/json.h"

#include <sys/stat.h>

/* Sets the error "PATH could not be ACTION", with errno's cause, and returns false. */
bool folder_fail(const char *path, const char *action, GError **error);

/* Removes a file, or a folder with all in it. Links are not followed. */
void folder_remove(const char *path);

/* The names in a folder, sorted; none if there is no such folder. */
GStrv folder_list(const char *path);

/* A file or folder that folder_walk has come to. */
typedef struct {
	const char *path;     /* starts with the root */
	const char *relative; /* from the root, which is "" itself */
	const char *name;     /* the last part of `relative` */
	guint depth;          /* 0 for the root */
	struct stat status;   /* all zero if it cannot be read, as for a broken link */
	int open_error;       /* errno, for a folder that cannot be listed; otherwise 0 */
} FolderEntry;

typedef enum {
	WALK_FAIL, /* the visitor has set the error */
	WALK_CONTINUE,
	WALK_SKIP, /* continue, but do not enter this folder */
} WalkStep;

typedef enum {
	WALK_FOLLOW_LINKS = 1 << 0, /* a root that is a link is always followed */
	WALK_SKIP_HIDDEN = 1 << 1,  /* names that start with a dot */
} WalkFlags;

typedef WalkStep FolderVisitor(const FolderEntry *entry, void *data, GError **error);

/* Visits the root and all below it, by name, and each folder before its contents. */
bool folder_walk(const char *root, WalkFlags flags, FolderVisitor *visit, void *data, GError **error);

/*
 * Writes the file `name` whole or not at all, and makes its folders. Unlike file_save, it always syncs the
 * file to disk, since an interrupted command continues from these files.
 */
bool folder_write(const char *folder, const char *name, GBytes *content, GError **error);
bool folder_write_text(const char *folder, const char *name, const char *text, GError **error);
bool folder_write_json(const char *folder, const char *name, const cJSON *json, GError **error);

/* Takes over the string, which base/table/csv.h has filled. */
bool folder_write_csv(const char *folder, const char *name, GString *csv, GError **error);

/* A JSON file of at most `most_bytes`. A mistake in it is named by its line. */
cJSON *folder_read_json(const char *path, size_t most_bytes, GError **error);

/* Makes the folder for a command's results. It must be new or empty, or hold `marker` from an earlier run. */
bool folder_claim(const char *path, const char *marker, GError **error);

/* Whether `path` is `folder` or lies in it, however either is spelled. They need not exist. */
bool folder_contains(const char *folder, const char *path);
