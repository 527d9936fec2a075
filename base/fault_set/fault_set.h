/* A fault set: items.csv and the files that it names, in a folder or a zip. docs/fault-sets.md has the
 * format. */
#pragma once

#include "base/fault_set/answer_key.h"
#include "base/fault_set/image.h"
#include "base/json.h"
#include "base/origin.h"
#include "base/problems.h"

#define SET_ITEMS_FILE "items.csv"
#define SET_METHOD_FILE "method.txt"
#define SET_MOST_ITEMS 50000
#define SET_LONGEST_TEXT 2000 /* in characters: a scenario, or an attribute's value */

/* The columns that name a file. The first two are required. */
typedef enum {
	FILE_CURRENT,
	FILE_NEXT,
	FILE_EXPECTED,
	FILE_NEXT_HTML,
	FILE_EXPECTED_HTML,
	FILE_ROLES,
} FileRole;

typedef struct {
	char *path;      /* within the set */
	guint index;     /* in FaultSet.files */
	ImageInfo image; /* all zero for HTML, and until the file has been read */
	bool is_image;
	GArray *rows;                 /* guint: those of items.csv that name it */
	const struct SetEntry *entry; /* where it lies */
} SetFile;

typedef struct {
	char *name;
	char *scenario;
	Origin origin;
	char *application; /* these three are "" where not given */
	char *block;
	char *family;
	bool is_retired;
	AnswerKey screening;
	char *feedback;
	SetFile *files[FILE_ROLES]; /* NULL where not given */
	GStrv attributes;           /* one for each of FaultSet.attribute_names */
	guint row;                  /* in items.csv, as a spreadsheet counts */
} SetItem;

typedef struct SetSource SetSource;

typedef struct {
	GPtrArray *items; /* SetItem */
	GPtrArray *files; /* SetFile: each file that the items name, once */
	GStrv attribute_names;
	char *study_json; /* these four are valid UTF-8, or NULL where the set has no such file */
	char *consent;
	char *instructions;
	char *method; /* how its faults were chosen */
	SetSource *source;
} FaultSet;

/*
 * Reads items.csv and the optional texts. What is wrong in them goes to `problems`, and the set holds
 * the rest. NULL, with an error, only if there is no set to speak of.
 */
FaultSet *fault_set_open(const char *path, Problems *problems, GError **error);
void fault_set_free(FaultSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FaultSet, fault_set_free)

typedef bool SetFileVisitor(const SetFile *file, GBytes *content, void *data, GError **error);

/*
 * Reads and checks each of the set's files, one in memory at a time. Sound files go to `visit`, and what is
 * wrong with the others to `problems`. False only if `visit` failed.
 */
bool fault_set_read_files(FaultSet *set, Problems *problems, SetFileVisitor *visit, void *data,
                          GError **error);
