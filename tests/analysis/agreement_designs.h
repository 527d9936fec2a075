/* The designs on which the intervals of agreement and the flags are tried. A NULL name ends each list. */
#pragma once

#include "tests/analysis/studies.h"

/* Complete, with honest raters and all levels in use. */
extern const StudyDesign ORDINARY_TABLES[];

extern const StudyDesign UNTIDY_DESIGNS[];
