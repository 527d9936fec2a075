/* The screenshots that a study's report shows. */
#pragma once

#include "analysis/report/inputs.h"
#include "study/study.h"

/* For Report.pictures. An image is at `file_link` and its id or, if that is NULL, within its own address. */
GHashTable *pictures_read(Db *db, const Study *study, const Results *results, const char *file_link,
                          GError **error);
