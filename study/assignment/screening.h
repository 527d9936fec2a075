/* Where practice trials and attention checks go in a list. */
#pragma once

#include "study/study.h"

/*
 * Adds to a list of study/assignment/list.h: the practice at its head, in order, and each check anywhere
 * after that.
 */
void screening_add_to_list(const Study *study, GArray *list, GRand *random);
