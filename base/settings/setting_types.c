#include "base/settings/setting_types.h"

#include "base/scale.h"

#define VALUE(Type) G_STRUCT_MEMBER(Type, values, setting->offset)
#define READ_VALUE(Type) G_STRUCT_MEMBER(Type, reader->values, setting->offset)

static void
default_int(const Setting *setting, void *values)
{
	VALUE(int) = setting->initial;
}

static void
read_whole(const SettingsReader *reader, const Setting *setting, const cJSON *value)
{
	double number = cJSON_GetNumberValue(value); /* NaN for any other type */

	if (number >= setting->least && number <= setting->most && number == floor(number))
		READ_VALUE(int) = number;
	else
		setting_refuse(reader, value, "a whole number from %.0f to %.0f%s", setting->least, setting->most,
		               cJSON_IsString(value) ? ", without quotes" : "");
}

static cJSON *
write_whole(const Setting *setting, const void *values)
{
	return cJSON_CreateNumber(VALUE(int));
}

const SettingType SETTING_WHOLE = { FIELD_WHOLE, default_int, read_whole, write_whole };

static void
read_money(const SettingsReader *reader, const Setting *setting, const cJSON *value)
{
	double amount = cJSON_GetNumberValue(value);

	if (amount >= 0 && amount <= setting->most && fabs(amount * 100 - round(amount * 100)) < 1e-6)
		READ_VALUE(int) = round(amount * 100);
	else
		setting_refuse(reader, value, "a number from 0 to %.0f, with at most two decimals", setting->most);
}

static cJSON *
write_money(const Setting *setting, const void *values)
{
	return cJSON_CreateNumber(VALUE(int) / 100.0);
}

const SettingType SETTING_MONEY = { FIELD_DECIMAL, NULL, read_money, write_money };

static void
default_double(const Setting *setting, void *values)
{
	VALUE(double) = setting->initial;
}

static void
read_positive(const SettingsReader *reader, const Setting *setting, const cJSON *value)
{
	double number = cJSON_GetNumberValue(value);

	if (number > 0 && number < setting->most)
		READ_VALUE(double) = number;
	else
		setting_refuse(reader, value, "%s", setting->requirement);
}

static cJSON *
write_double(const Setting *setting, const void *values)
{
	return cJSON_CreateNumber(VALUE(double));
}

const SettingType SETTING_POSITIVE = { FIELD_DECIMAL, default_double, read_positive, write_double };

static void
read_flag(const SettingsReader *reader, const Setting *setting, const cJSON *value)
{
	if (cJSON_IsBool(value))
		READ_VALUE(bool) = cJSON_IsTrue(value);
	else
		setting_refuse(reader, value, "true or false");
}

static cJSON *
write_flag(const Setting *setting, const void *values)
{
	return cJSON_CreateBool(VALUE(bool));
}

const SettingType SETTING_FLAG = { FIELD_CHOICE, NULL, read_flag, write_flag };

static void
read_choice(const SettingsReader *reader, const Setting *setting, const cJSON *value)
{
	g_autoptr(GString) words = g_string_new(NULL);

	for (int i = 0; setting->choices[i].word != NULL; i++) {
		const char *word = setting->choices[i].word;

		if (cJSON_IsString(value) && g_ascii_strcasecmp(value->valuestring, word) == 0) {
			READ_VALUE(int) = i;
			return;
		}
		g_string_append_printf(words, "%s\"%s\"", i > 0 ? " or " : "", word);
	}
	setting_refuse(reader, value, "%s", words->str);
}

static cJSON *
write_choice(const Setting *setting, const void *values)
{
	return cJSON_CreateString(setting->choices[VALUE(int)].word);
}

const SettingType SETTING_CHOICE = { FIELD_CHOICE, NULL, read_choice, write_choice };

void
setting_default_string(const Setting *setting, void *values)
{
	VALUE(char *) = g_strdup(setting->initial_text != NULL ? setting->initial_text : "");
}

void
setting_read_string(const SettingsReader *reader, const Setting *setting, const cJSON *value)
{
	const char *text = cJSON_GetStringValue(value);

	if (text == NULL || (setting->pattern != NULL && !g_regex_match_simple(setting->pattern, text, 0, 0))) {
		setting_refuse(reader, value, "%s", setting->requirement);
		return;
	}
	g_free(READ_VALUE(char *));
	READ_VALUE(char *) = g_strdup(text);
}

cJSON *
setting_write_string(const Setting *setting, const void *values)
{
	return cJSON_CreateString(VALUE(char *));
}

void
setting_free_string(const Setting *setting, void *values)
{
	g_free(VALUE(char *));
}

const SettingType SETTING_WORD = { FIELD_WORD, setting_default_string, setting_read_string,
	                               setting_write_string, setting_free_string };
const SettingType SETTING_LINE = { FIELD_LINE, setting_default_string, setting_read_string,
	                               setting_write_string, setting_free_string };

static void
default_scale(const Setting *setting, void *values)
{
	VALUE(Scale) = USUAL_SCALE;
}

static void
read_scale(const SettingsReader *reader, const Setting *setting, const cJSON *value)
{
	const cJSON *lowest = json_get(value, "lowest"), *highest = json_get(value, "highest"),
	            *severe_from = json_get(value, "severe_from");
	g_autoptr(GError) error = NULL;

	if (lowest == NULL || highest == NULL || severe_from == NULL || cJSON_GetArraySize(value) != 3)
		setting_refuse(reader, value,
		               "three numbers, as in {\"lowest\": 1, \"highest\": 7, \"severe_from\": 6}");
	else if (!scale_make(cJSON_GetNumberValue(lowest), cJSON_GetNumberValue(highest),
	                     cJSON_GetNumberValue(severe_from), &READ_VALUE(Scale), &error))
		problems_add(reader->problems, reader->file, 0, "%s%s", reader->prefix, error->message);
}

static cJSON *
write_scale(const Setting *setting, const void *values)
{
	cJSON *object = cJSON_CreateObject();

	cJSON_AddNumberToObject(object, "lowest", VALUE(Scale).lowest);
	cJSON_AddNumberToObject(object, "highest", VALUE(Scale).highest);
	cJSON_AddNumberToObject(object, "severe_from", VALUE(Scale).severe_from);
	return object;
}

const SettingType SETTING_SCALE = { .set_default = default_scale, .read = read_scale, .write = write_scale };

static void
default_section(const Setting *setting, void *values)
{
	VALUE(void *) = settings_table_new_values(setting->section);
}

static void
read_section(const SettingsReader *reader, const Setting *setting, const cJSON *value)
{
	g_autofree char *prefix = g_strconcat(reader->prefix, setting->prefix, NULL);
	SettingsReader inner = { setting->section, READ_VALUE(void *), reader->file, prefix, reader->problems };

	settings_table_read(&inner, value);
}

static cJSON *
write_section(const Setting *setting, const void *values)
{
	return settings_table_write(setting->section, VALUE(void *));
}

static void
free_section(const Setting *setting, void *values)
{
	settings_table_free_values(setting->section, VALUE(void *));
}

const SettingType SETTING_SECTION = {
	.set_default = default_section, .read = read_section, .write = write_section, .free = free_section
};
