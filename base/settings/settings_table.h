/*
 * Settings that a table describes, with a row for each. The row gives all there is to know: the key in JSON,
 * the type, default and range, and how the console's form shows it. To add a setting, add a member to the
 * struct that holds the values, and a row. JSON is written in the order of the rows.
 */
#pragma once

#include "base/json.h"
#include "base/problems.h"

typedef struct Setting Setting;
typedef struct SettingsTable SettingsTable;

/* What is being read, and where its problems go. */
typedef struct {
	const SettingsTable *table;
	void *values;
	const char *file;
	const char *prefix; /* starts each message */
	Problems *problems;
} SettingsReader;

/* How a form shows a setting. */
typedef enum {
	FIELD_WHOLE,
	FIELD_DECIMAL,
	FIELD_CHOICE,
	FIELD_WORD,
	FIELD_LINE,
	FIELD_TEXT,
	FIELD_MARKDOWN,
} FieldKind;

/* How a value is stored and converted. Any function may be NULL, if there is nothing to do. */
typedef struct {
	FieldKind field;
	void (*set_default)(const Setting *setting, void *values);
	/* Stores the value, or calls setting_refuse(). */
	void (*read)(const SettingsReader *reader, const Setting *setting, const cJSON *value);
	cJSON *(*write)(const Setting *setting, const void *values);
	void (*free)(const Setting *setting, void *values);
} SettingType;

typedef struct {
	const char *word; /* as in JSON */
	const char *label;
} SettingChoice;

/* A part of a form, under one heading. */
typedef struct {
	const char *page; /* "settings" or "texts" */
	int position;     /* on that page */
	const char *heading;
	const char *about; /* or NULL */
	bool is_folded;
} SettingGroup;

struct Setting {
	const char *key;
	const SettingType *type;
	size_t offset; /* of the value in its struct */

	/* The default and the allowed values. Each type in setting_types.h names those that it uses. */
	double initial, least, most;
	const char *initial_text;
	const char *pattern;
	const char *requirement;      /* the allowed values in words, to follow "must be" */
	const SettingChoice *choices; /* ends with one that has no word */
	const SettingsTable *section;
	const char *prefix; /* starts each message about a section's settings; may be NULL */
	/* Runs after a valid value was stored. May be NULL. */
	void (*after_read)(const SettingsReader *reader, const Setting *setting);

	const SettingGroup *group; /* NULL if no form shows it */
	const char *label;
	const char *hint; /* or NULL */
	int position;     /* in its group; rows of equal position keep their order */

	bool is_optional; /* a text that may be empty */
	bool freezes;     /* when the first rater starts. List it in the database's view frozen_setting too. */
	bool is_private;  /* left out of exports and of the report */
};

struct SettingsTable {
	const Setting *rows; /* ends with one that has no key */
	size_t size;         /* of the struct that holds the values; 0 to hold them in a cJSON object, by key */

	/* The messages */
	const char *not_an_object;
	char *(*explain_unknown)(const char *key);
	const char *noun;  /* stands before a key, as in: the wording "start". May be NULL. */
	bool quotes_value; /* as in: must be below 1, not 90 */
	bool refuses_repeats;
	bool stops_at_first_problem;
};

/* Starts a row whose key is the name of a member of the struct. */
#define SETTING_MEMBER(Struct, member, type) #member, &(type), offsetof(Struct, member)

/* Adds the problem that `value` is not what the format describes: "a number above 0", say. */
void setting_refuse(const SettingsReader *reader, const cJSON *value, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Returns the values, with their defaults. */
void *settings_table_new_values(const SettingsTable *table);
void settings_table_free_values(const SettingsTable *table, void *values);

/* Sets each valid value that the object names, and keeps the rest. */
void settings_table_read(const SettingsReader *reader, const cJSON *object);

cJSON *settings_table_write(const SettingsTable *table, const void *values);

/* The row at a key, or at a path such as "analysis.target_icc". NULL if there is none. */
const Setting *settings_table_find(const SettingsTable *table, const char *path);

/* The keys that settings_table_write() writes. */
GStrv settings_table_keys(const SettingsTable *table);

/* `there is no KIND "key".`, and the closest key if one is close. */
char *settings_table_explain_unknown(const SettingsTable *table, const char *kind, const char *key);
