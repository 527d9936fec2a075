#pragma once

#include "study/study.h"

/* Writes the study's export, and tells the user where to begin. */
bool export_to_folder(Db *db, const Study *study, const char *folder, GError **error);
