/* How the faults of a study's sets were chosen, as each set's method.txt tells it. */
#pragma once

#include "study/study.h"

bool set_methods_add(Db *db, const Study *study, const char *method, GError **error);

/* Each paragraph is followed by an empty line. "" if no set told. */
char *set_methods_read(Db *db, const Study *study, GError **error);
