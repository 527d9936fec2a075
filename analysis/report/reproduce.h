/* reproduce.R, which recomputes the headline figures with R's own packages. */
#pragma once

#include "analysis/report/inputs.h"

/* A table that is no export's may have any shape, so the script gets a plain copy of its ratings to read. */
#define PLAIN_COPY "tables/analysed-ratings.csv"

GBytes *reproduce_plain_copy(const Ratings *ratings);

/* The file that the script reads. */
const char *reproduce_ratings_file(const Report *report);

GBytes *reproduce_script(const Report *report);
