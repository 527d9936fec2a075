/* Describes an item's pages by numbers: columns for the severity model, and a profile for clustering. */
#pragma once

#include "base/json.h"
#include "lab/oracles/oracle/mask.h"
#include "lab/severity/appearance/brightness_grid.h"
#include "lab/severity/cluster/profiles.h"

/* All but the first two may be NULL. */
typedef struct {
	const BrightnessGrid *current, *next, *expected;
	Page *next_page, *expected_page;
} Appearance;

/* Sets the columns page_*, which need no expected page. One that needs missing HTML is null. */
void appearance_add_columns(const Appearance *appearance, cJSON *item);

/*
 * Sets the tree comparison's features as tree_*. They are null without both pages' HTML. It changes the pages
 * by masking them, so call it last.
 */
void appearance_add_tree_columns(const Appearance *appearance, const Mask *mask, cJSON *item);

/* Whether one of those two sets the column. */
bool appearance_has_column(const char *name);

/* Profiles whose features are named, for appearance_profile to fill. The caller sets the ids and causes. */
Profiles *appearance_profiles_new(guint count);

/*
 * How the next page differs from the expected one: the words that it gained and lost, and where its pixels
 * changed. One error page gives near profiles whichever page it replaces, and so does one fault on many
 * pages. With no expected page, all words count as gained, and pixels are compared with the current page.
 */
void appearance_profile(const Appearance *appearance, double *profile);
