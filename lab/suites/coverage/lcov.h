/* Reads line coverage in lcov's trace format. Records of functions and branches are skipped. */
#pragma once

#include "base/error.h"

#define LCOV_MOST_BYTES (1 << 30)
#define LCOV_MOST_LINE 10000000

typedef struct {
	guint line;
	guint64 hits; /* 0 for a line that can run but did not */
} LineHits;

typedef struct {
	const char *path; /* as after SF:, and interned, so that equal paths are one pointer */
	GArray *lines;    /* LineHits, by line, each line once */
} CoveredFile;

/* What one test or session executed. */
typedef struct {
	char *name;       /* after TN:, or else the lcov file's name without its ending */
	GPtrArray *files; /* CoveredFile, by path, each path once */
} Coverage;

/*
 * Reads an lcov file, or each *.info and *.lcov within a folder, at any depth. Returns a Coverage for each
 * name, in the order of first appearance. Records with one name and path are added up.
 */
GPtrArray *lcov_read(const char *path, GError **error);

/* The sum of a list of Coverage. */
Coverage *coverage_sum(const GPtrArray *coverages);

void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

/* Makes the paths that lie in the folder `root` relative to it. Other tools write absolute paths. */
void coverage_make_relative(Coverage *coverage, const char *root);

/* NULL if there is no file of exactly that path. */
const CoveredFile *coverage_file(const Coverage *coverage, const char *path);

/* 0 if the line did not run, is not listed, or `file` is NULL. */
guint64 coverage_hits(const CoveredFile *file, guint line);
