/* The common types of settings. Each comment gives the C type of the value, and the members of Setting that
 * it uses. */
#pragma once

#include "base/settings/settings_table.h"

extern const SettingType SETTING_WHOLE;    /* int: initial, least, most */
extern const SettingType SETTING_MONEY;    /* int, in cents: most, in whole units */
extern const SettingType SETTING_POSITIVE; /* double above 0 and below `most`: initial, requirement */
extern const SettingType SETTING_FLAG;     /* bool, false by default: choices, for "false" and "true" */
extern const SettingType SETTING_CHOICE;   /* int, an index into `choices`; the first is the default */
/* char *: initial_text, requirement and, optionally, pattern. They differ only in the form. */
extern const SettingType SETTING_WORD, SETTING_LINE;
extern const SettingType SETTING_SCALE;   /* Scale, the usual one by default. It is given whole. */
extern const SettingType SETTING_SECTION; /* a pointer to the values of the table `section`: prefix */

/* The functions of SETTING_LINE, for making other types that are stored as char *. */
void setting_default_string(const Setting *setting, void *values);
void setting_read_string(const SettingsReader *reader, const Setting *setting, const cJSON *value);
cJSON *setting_write_string(const Setting *setting, const void *values);
void setting_free_string(const Setting *setting, void *values);
