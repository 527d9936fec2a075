/* Where practice trials and attention checks go in a list. */
#pragma once

#include "study/study.h"

/* Those that are not retired. */
guint screening_count(const Study *study, ScreeningKind kind);

/* The length of a list as participants are told it: checks count, and practice does not. */
int screening_pairs_shown(const Study *study);

/* Adds to a list of study/assignment/list.h: the practice at its head, in order, and each check anywhere
 * after that. */
void screening_add_to_list(const Study *study, GArray *list, GRand *random);
