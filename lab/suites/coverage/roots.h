/* Tests and users seldom run a program from the same folder, so one source file has two paths. */
#pragma once

#include "lab/suites/coverage/lcov.h"

typedef struct {
	char *tests, *use; /* what the paths start with; both empty if they match as they are */
} Roots;

/* The pair of path prefixes that, when removed, makes the most paths match. */
Roots roots_find(const Coverage *tests, const Coverage *use);
void roots_clear(Roots *roots);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roots, roots_clear)

/* A path below its root, with / between folders; or the whole path if it lies elsewhere. */
char *roots_strip(const char *root, const char *path);
