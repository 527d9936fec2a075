/* Every text that participants see, with its default and its place on the console's Texts page. */
#pragma once

#include "base/settings/settings_table.h"

#define LONGEST_TEXT 20000 /* bytes */

/* The "wording" of study.json. Its values are a cJSON object of strings. */
extern const SettingsTable WORDING_TABLE;

/* "consent" and "instructions". They are stored outside study.json, so these rows only describe their fields.
 */
extern const SettingsTable DOCUMENTS_TABLE;
