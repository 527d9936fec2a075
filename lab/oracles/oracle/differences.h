/* What differs between two views, cut down to what a person can read. */
#pragma once

#include "base/json.h"
#include "lab/oracles/page/view.h"

#define DIFFERENCES_MOST_SHOWN 20

/*
 * Adds `changes`, the first few as { side: "expected" or "actual", line, text }, and `more_changes`, the
 * number of the others.
 */
void differences_add(cJSON *object, const View *expected, const View *actual);
