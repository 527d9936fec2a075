/* The link conventions of participant panels: how people arrive, and how they return. */
#pragma once

#include "study/settings.h"

/* The query parameter that carries the id; NULL for a study without a panel. */
const char *panel_parameter(const Settings *settings);

/* What follows the study's link in the panel's own form, with the panel's placeholder for the id. */
char *panel_query(const Settings *settings);

/* Refuses, among others, a placeholder that the panel did not fill. */
bool panel_id_is_well_formed(const char *id);

/* Where a finished rater goes, or NULL if there is no such place. `id` is NULL once it has been erased. */
char *panel_return_address(const Settings *settings, const char *id, const char *code);
