/* The lab's work on files and folders. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* Sets the error "PATH could not be DEED", with errno's cause, and returns false. */
bool folder_fail(const char *path, const char *deed, GError **error);

/* Removes a file, or a folder with all in it. Links are not followed. */
void folder_remove(const char *path);

/* The names in a folder, sorted; none if there is no such folder. */
GStrv folder_list(const char *path);

/* Writes the file `name`, which may lie in subfolders yet to be made, whole or not at all. */
bool folder_write(const char *folder, const char *name, GBytes *content, GError **error);
bool folder_write_text(const char *folder, const char *name, const char *text, GError **error);
bool folder_write_json(const char *folder, const char *name, const cJSON *json, GError **error);

/* Takes over the string, which base/table/csv.h has filled. */
bool folder_write_csv(const char *folder, const char *name, GString *csv, GError **error);

/* A JSON file of at most `most_bytes`. A mistake in it is named by its line. */
cJSON *folder_read_json(const char *path, size_t most_bytes, GError **error);

/* Makes the folder for a command's results. It must be new or empty, or hold `sign` from an earlier run. */
bool folder_claim(const char *path, const char *sign, GError **error);

/* Whether `path` is `folder` or lies in it, however either is spelled. They need not exist. */
bool folder_contains(const char *folder, const char *path);
