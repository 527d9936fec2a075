/* Opening and closing studies. Those under way may always finish. */
#pragma once

#include "study/study.h"

/* These two run inside the caller's transaction. */
bool study_open(Db *db, int study_id, GError **error);
bool study_close(Db *db, int study_id, GError **error);

typedef struct {
	const char *name;
	const char *state;
	int items;
	int started;
	int finished;
	int ratings;
} StudyOverview;

typedef void StudyVisitor(const StudyOverview *study, void *data);

/* Visits every study, by name. */
bool studies_visit(Db *db, StudyVisitor *visit, void *data, GError **error);
