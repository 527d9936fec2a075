/* The texts that depend on the scale: each level's words for raters and developers, and sentences that name
 * levels. */
#pragma once

#include "base/json.h"
#include "base/problems.h"
#include "base/scale.h"

typedef struct {
	Scale scale;
	cJSON *wording;
} ScaleWording;

/*
 * After a change, which gave the texts `named`, replaces the defaults that no longer fit. The usual labels
 * are only for 0 to 4, and the usual example and survey only for those labels.
 */
void scale_wording_follow(ScaleWording after, ScaleWording before, const cJSON *named);

/* Refuses words for a level that the scale lacks, since all others are then likely to be off too. */
void scale_wording_check(Scale scale, const cJSON *named, const char *file, Problems *problems);

/* Removes the keys of the levels that the scale lacks. */
void scale_wording_trim(cJSON *wording, Scale scale);

/* The raters' words for each level, or "". */
GStrv scale_wording_labels(const cJSON *wording, Scale scale);

/* Whether the lowest and the highest level have words. Those between can do with their numbers. */
bool scale_wording_is_complete(const cJSON *wording, Scale scale);
